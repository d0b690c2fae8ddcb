"""The genes against the study's design, and against clinical covariates."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from predictor.dataset import Column
from predictor.errors import InputError
from predictor.fitting.covariates import Encoding
from predictor.fitting.logistic import fit_logistic
from predictor.options import Options
from predictor.result import HeldOut
from predictor.scoring.calibration import fit_calibration, probabilities
from predictor.scoring.gain import brier_gain
from predictor.search import plan, search
from predictor.study.depth import DEPTH, DETECTED, depth_columns
from tests.helpers import synthetic
from tests.search.studies import changed, with_columns

QUICK = {"sizes": "5,50", "bootstraps": 30}


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_logistic_regression_is_scikit_learns(n_classes):
    random = np.random.default_rng(0)
    y = np.arange(80) % n_classes
    features = random.normal(size=(80, 3)) + np.eye(4)[y, :3]
    weights = random.uniform(0.5, 2, 80)
    fitted, intercepts = fit_logistic(features, y, weights, np.full(3, 0.25))
    odds = np.exp(features @ fitted + intercepts)
    # With two classes it penalises the one difference of weights, whose square is twice their sum of squares.
    oracle = LogisticRegression(alpha=0.25 if n_classes == 2 else 0.5, tol=1e-10).fit(features, y, weights)
    np.testing.assert_allclose(odds / odds.sum(axis=1, keepdims=True), oracle.predict_proba(features), atol=1e-4)


def test_a_gap_or_a_new_category_counts_as_the_training_mean():
    columns = [Column("age", "covariate", ("40", "60", "", "70")), Column("stage", "covariate", ("I", "II", "", "IV"))]
    encoded = Encoding.fit(columns, np.array([1, 1, 1, 0])).apply(columns)
    np.testing.assert_allclose(encoded, [[-1, 0.5, -0.5], [1, -0.5, 0.5], [0, 0, 0], [2, 0, 0]])


def test_the_gain_is_the_difference_of_two_brier_scores():
    y = np.arange(60) % 2
    noise = np.random.default_rng(0).normal(size=(2, 60, 2))
    calls = [
        HeldOut.of(np.arange(60), np.ones(60), s.argmax(axis=1), s, s) for s in noise + [[[2]], [[1]]] * np.eye(2)[y]
    ]
    chances = [probabilities(held.scores, fit_calibration(held.scores, y, held.weight, False)) for held in calls]
    ours, rival = (brier_score_loss(y, chance[:, 1]) for chance in chances)
    gain = brier_gain(*calls, y, np.arange(60), balanced=False)
    assert gain.estimate == pytest.approx(rival - ours)
    assert gain.low < gain.estimate < gain.high


def batched(share, shift):
    """Forty samples whose batch follows the class in this share of them, and moves most genes."""
    dataset = synthetic((20, 20), 100, shift)
    batch = np.where(np.arange(40) % 20 < 20 * share, dataset.y, 1 - dataset.y)
    values = dataset.values + np.outer(batch, np.random.default_rng(1).normal(size=100))
    return with_columns(changed(dataset, values), "batch", plate=batch)


@pytest.mark.parametrize("preset", ["standard", "prophet", "figs"])
@pytest.mark.parametrize(
    ("share", "shift", "is_better"), [(0.85, 0, False), (1, 0, False), (1, 3, False), (0.85, 3, True)]
)
def test_the_genes_must_beat_the_batch(preset, share, shift, is_better):
    result = search(batched(share, shift), Options(preset=preset, **QUICK))
    assert result.design.knows == ("plate",)
    assert result.design.error.estimate == pytest.approx(1 - share, abs=0.02)
    assert result.is_better == is_better


def test_a_batch_that_says_nothing_does_not_stand_in_the_way():
    result = search(batched(0.5, 1.5), Options(**QUICK))
    assert result.design.is_beaten
    assert result.is_better


def test_depth_counts_when_it_moves_all_genes_and_not_when_a_few_genes_move_it():
    dataset, random = synthetic((15, 15), 200, 0), np.random.default_rng(0)
    means = np.exp(np.linspace(-2, 5, 200)) * np.ones((30, 1))
    deeper = changed(dataset, random.poisson(means * (1 + 2 * dataset.y[:, None])).astype(float))
    assert [column.name for column in depth_columns(deeper)] == [DEPTH, DETECTED]
    assert not search(deeper, Options(**QUICK)).is_better
    means[dataset.y == 1, -20:] *= 5
    assert depth_columns(changed(dataset, random.poisson(means).astype(float))) == []
    brighter = changed(dataset, dataset.values + dataset.y[:, None])
    assert [column.name for column in depth_columns(brighter)] == [DEPTH]
    uneven = changed(dataset, dataset.values + np.outer(dataset.y, random.exponential(size=200) ** 2))
    assert depth_columns(uneven) == []


def clinical(shift):
    """Age tells the classes apart, and forty genes mirror it."""
    dataset = synthetic((60, 60), 150, shift)
    age = np.random.default_rng(2).normal(size=120) + 1.5 * dataset.y
    values = dataset.values.copy()
    values[:, -40:] += 2 * age[:, None]
    return with_columns(changed(dataset, values), "covariate", age=(60 + 10 * age).round(1))


@pytest.mark.parametrize(("shift", "shown"), [(0, False), (1, True)])
def test_genes_add_value_only_if_they_do_more_than_mirror_a_covariate(shift, shown):
    dataset = clinical(shift)
    result = search(dataset, Options(covariates="age", **QUICK))
    added = result.added_value
    assert added.gain.shown == shown
    assert added.covariates_alone.estimate == pytest.approx(0.227, abs=0.06)  # the normal tail beyond 0.75
    assert added.genes_alone == search(dataset, Options(**QUICK)).headline()
    assert added.both == result.headline()
    assert (
        added.both
        == search(dataset, Options(covariates="age", operating_point="sensitivity=0.95", **QUICK)).added_value.both
    )
    assert added.both.estimate < added.covariates_alone.estimate + 0.04


def test_a_held_out_sample_changes_nothing_that_is_learnt_of_covariates_or_the_threshold():
    dataset = clinical(1).subset(np.arange(0, 120, 5))
    ages = ("99", *dataset.columns[0].cells[1:])
    options = Options(covariates="age", operating_point="sensitivity=0.8", outer_folds=4, outer_repeats=1, **QUICK)
    fold = next(held for held in plan(dataset, options).schedule(0).held if held[0])
    values = dataset.values.copy()
    values[0] = 5
    other = with_columns(replace(dataset, values=values, columns=()), "covariate", age=ages)
    first, second = (search(version, options).best.held_out for version in (dataset, other))
    fellows = fold[first.sample] & (first.sample != 0)
    assert first.scores[fellows].tobytes() == second.scores[fellows].tobytes()
    assert first.call[fellows].tolist() == second.call[fellows].tolist()


def test_bias_correction_gives_way_to_a_scheme_that_can_judge_covariates():
    assert plan(clinical(0), Options(preset="figs", covariates="age")).options.outer == "kfold"
    with pytest.raises(InputError, match="fits nothing anew"):
        plan(clinical(0), Options(outer="bbc", covariates="age"))
