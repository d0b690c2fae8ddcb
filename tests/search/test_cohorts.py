"""Training on several cohorts."""

import io
from dataclasses import replace

import numpy as np
import pytest

from predictor.candidate import Candidate
from predictor.errors import InputError
from predictor.fitting.cohorts import without_cohort_effects
from predictor.fitting.model import fit_model
from predictor.options import Options
from predictor.predict import build_predictor
from predictor.read import Table
from predictor.result import Result
from predictor.search import plan, search
from tests.helpers import synthetic
from tests.search.studies import changed, with_columns

QUICK = {"sizes": "5,50"}


def cohorts(of=None, shift=1.5, groups=None):
    """Ninety samples from three labs, each with its own level and spread for every gene."""
    dataset, random = synthetic((45, 45), 80, shift, groups=groups), np.random.default_rng(1)
    of = np.arange(90) % 3 if of is None else of
    values = dataset.values * np.array([1, 0.5, 2])[of, None] + random.normal(8, 1, (3, 80))[of]
    return with_columns(changed(dataset, values), "cohort", lab=of)


def test_cohort_effects_go_and_the_class_effect_stays_whatever_the_class_mix():
    y = np.r_[np.arange(400) < 40, np.arange(300) < 270].astype(int)
    of = np.repeat([0, 1], [400, 300])
    clean = np.random.default_rng(0).normal(size=(700, 5)) + 2 * y[:, None]
    adjusted = without_cohort_effects(np.where(of[:, None], 3 * clean + 7, clean), y, np.ones(700, int), of)
    np.testing.assert_array_equal(adjusted[:400], clean[:400])
    assert np.abs(adjusted - clean)[400:].mean() < 0.2


@pytest.mark.parametrize("gaps", [False, True])
def test_a_held_out_sample_changes_nothing_about_the_removal_of_cohort_effects(gaps):
    dataset = cohorts()
    values = np.where(gaps & (np.random.default_rng(0).random((90, 80)) < 0.1), np.nan, dataset.values)
    other, y, counts = values.copy(), dataset.y.copy(), (np.arange(90) != 1) * 1
    other[1], y[1] = 40, 1
    first = without_cohort_effects(values, dataset.y, counts, dataset.cohorts)
    second = without_cohort_effects(other, y, counts, dataset.cohorts)
    assert first[counts > 0].tobytes() == second[counts > 0].tobytes()
    np.testing.assert_array_equal(np.isnan(first), np.isnan(values))


def test_a_held_out_cohort_is_called_as_predict_would_call_it_whatever_its_labels():
    dataset = cohorts()
    held = dataset.cohorts == 2
    result = search(dataset, Options(**QUICK))
    assert "leave-one-cohort-out" in result.method
    rest = dataset.subset(~held)
    predictor = build_predictor(search(rest, Options(**QUICK)), rest)
    new = Table(dataset.values[held], dataset.genes, tuple(np.array(dataset.samples)[held]))
    rows = held[result.best.held_out.sample]
    calls = [dataset.classes[call] for call in result.best.held_out.call[rows]]
    assert calls == list(predictor.predict(new, align=True).calls)

    flipped = replace(dataset, labels=tuple(np.where(held, dataset.labels[::-1], dataset.labels).tolist()))
    again = search(flipped, Options(**QUICK))
    for name in ("best", "panel", "portable"):
        assert (
            getattr(again, name).held_out.scores[rows].tobytes()
            == getattr(result, name).held_out.scores[rows].tobytes()
        )


def test_each_cohort_has_its_error_and_a_new_one_a_wider_range():
    result, file = search(cohorts(), Options(permutations=2, **QUICK)), io.BytesIO()
    assert [(error.name, error.n_samples) for error in result.cohorts.errors] == [("0", 30), ("1", 30), ("2", 30)]
    errors = [error.estimate for error in result.cohorts.errors]
    assert result.headline().estimate == pytest.approx(np.mean(errors))
    assert result.cohorts.new_low <= min(errors) <= max(errors) < result.cohorts.new_high
    assert result.is_better
    assert result.permutation_errors.min() > 0.3
    result.save(file)
    loaded = Result.load(io.BytesIO(file.getvalue()))
    assert (loaded.cohorts, loaded.design) == (result.cohorts, result.design)


def test_a_gap_is_filled_on_the_scale_that_the_model_was_fitted_on():
    dataset = cohorts()
    model = fit_model(dataset, Options(), Candidate("sam", "all", 10, False, False, "ridge"))
    home = dataset.values[dataset.cohorts == 0][:, np.searchsorted(dataset.genes, model.genes)]
    np.testing.assert_allclose(model.means, home.mean(axis=0), atol=1e-6)


def test_a_patient_of_the_held_out_cohort_is_not_trained_on():
    dataset = cohorts(groups=tuple(f"p{max(index, 1)}" for index in range(90)))
    schedule = plan(dataset, Options()).schedule(0)
    assert schedule.held[1, :3].tolist() == [True, False, False]
    assert schedule.inside[1, :3].tolist() == [False, False, True]


def test_labels_that_only_follow_the_cohort_are_not_predicted():
    of = np.r_[np.arange(45) >= 38, np.arange(45) >= 7].astype(int)
    assert not search(cohorts(of, shift=0), Options(**QUICK)).is_better


def test_a_class_that_is_its_cohort_is_refused():
    with pytest.raises(InputError, match="cannot be told from the cohort"):
        plan(cohorts(np.arange(90) // 45), Options())
