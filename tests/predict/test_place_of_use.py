"""A prevalence, a locked threshold and clinical covariates."""

from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.options import Options
from predictor.predict import Predictor, build_predictor
from predictor.read import Table
from predictor.search import search
from predictor.study import build_dataset
from tests.helpers import synthetic
from tests.predict.helpers import flagged, study, train


def weak(sizes, seed):
    dataset = synthetic(sizes, shift=0.5, seed=seed)
    random = np.random.default_rng(seed)
    columns = {
        "class": dataset.labels,
        "age": tuple(f"{age:.1f}" for age in random.normal(50 + 12 * dataset.y, 6)),
        "grade": tuple(random.choice(["low", "high"], len(dataset.y))),
    }
    return Table(dataset.values, dataset.genes, tuple(f"{seed}n{name}" for name in dataset.samples), columns)


def reloaded(table, **options):
    options = Options(class_column="class", sizes=10, classifiers="ridge", outer_folds=3, **options)
    dataset = build_dataset(table, options)
    result = search(dataset, options, threads=1)
    return Predictor.from_dict(build_predictor(result, dataset).to_dict()), result


@pytest.mark.parametrize(("metric", "assumed"), [("balanced-error", 0.5), ("error", 0.25)])
def test_a_prevalence_changes_the_odds_by_bayes_rule_and_no_call(metric, assumed):
    predictor, _ = reloaded(weak((45, 15), 0), metric=metric)
    plain, adjusted = (predictor.predict(weak((20, 20), 1), prevalence=share) for share in (None, "10%"))
    before, after = (item.probabilities[:, 1] / item.probabilities[:, 0] for item in (plain, adjusted))
    np.testing.assert_allclose(after / before, (0.1 / 0.9) / (assumed / (1 - assumed)))
    assert plain.calls == adjusted.calls


@pytest.mark.parametrize("options", [{}, {"covariates": "age"}, {"genes": "g00001,g00007,g00020,g00031"}], ids=str)
def test_each_saved_predictor_has_the_genes_of_its_candidate(options):
    options = Options(class_column="class", sizes=10, outer_folds=3, **options)
    dataset = build_dataset(weak((20, 20), 0), options)
    result = search(dataset, options, threads=1)
    for choice in (result.best, result.panel, result.portable):
        predictor = build_predictor(result, dataset, choice.candidate)
        assert predictor.model.genes == tuple(dataset.genes[gene] for gene in result.candidate_genes[choice.candidate])
        assert predictor.headline.estimate == result.headline(choice).estimate


def test_a_prevalence_needs_two_classes():
    with pytest.raises(InputError, match="needs two classes") as caught:
        train(study(n_classes=3)).predict(study(seed=1), prevalence=0.1)
    assert caught.value.field == "prevalence"


@pytest.mark.parametrize("positive", ["a", "b"])
def test_the_locked_threshold_is_in_the_predictor(positive):
    predictor, result = reloaded(weak((60, 60), 0), operating_point="sensitivity=0.9", positive=positive)
    assert predictor.threshold == result.operating_point.threshold
    prediction = predictor.predict(weak((500, 500), 1))
    found = np.array(prediction.calls)[np.array(prediction.labels) == positive] == positive
    assert 0.83 < found.mean() < 0.98


def test_the_predictor_asks_for_its_covariates_and_uses_them():
    predictor, _ = reloaded(weak((50, 50), 0), covariates="age,grade")
    new = weak((200, 200), 1)
    both, genes_alone = (item.predict(new) for item in (predictor, reloaded(weak((50, 50), 0))[0]))
    errors = [np.mean(np.array(item.calls) != item.labels) for item in (both, genes_alone)]
    assert errors[0] < errors[1] - 0.05
    with pytest.raises(InputError, match="the samples lack 'age'") as caught:
        predictor.predict(replace(new, columns={"grade": new.columns["grade"]}))
    assert caught.value.field == "labels"

    ages = np.array(new.columns["age"], float)
    grades = ("NA", "medium", *(cell.upper() for cell in new.columns["grade"][2:]))
    among_genes = Table(np.column_stack([new.values, ages]), (*new.genes, "age"), new.samples, {"Grade": grades})
    prediction = predictor.predict(among_genes)
    assert flagged(prediction, "missing-covariate") == [0, 1] and prediction.labels is None
    np.testing.assert_allclose(prediction.probabilities[2:], both.probabilities[2:])
