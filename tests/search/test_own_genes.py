"""Gene pairs and the panel: slow twins, leaks, and what their calls must not depend on."""

import json
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.special import logsumexp
from scipy.stats import rankdata

from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.classifiers import pairs, panel
from predictor.fitting.grid import Grid, own_candidates
from predictor.fitting.model import Model, fit_model
from predictor.fitting.problem import Problem
from predictor.fitting.shortlist import Shortlist
from predictor.options import Options
from tests.helpers import synthetic

BOTH = ("pairs", "panel")
DATA_TYPES = ("log", "counts", "intensities", "ct")
seeds = st.integers(0, 2**32 - 1)


def study(data_type, sizes=(14, 11), seed=0, n_genes=60, gaps=0.0):
    """Genes differ in level and samples in their amount of RNA. A third of the counts are 0."""
    plain = synthetic(sizes, n_genes, 3, seed)
    random = np.random.default_rng(seed + 1)
    levels = np.random.default_rng(99).uniform(-4, 4, n_genes)
    logs = plain.values + levels + random.normal(0, 0.3, (sum(sizes), 1))
    values = {
        "log": logs + 8,
        "ct": 28 - logs,
        "counts": random.poisson(2**logs),
        "intensities": 100 * 2**logs + random.normal(0, 10, logs.shape),
    }[data_type]
    values = np.where(random.random(values.shape) < gaps, np.nan, values)
    return Dataset(values, plain.genes, plain.samples, plain.labels, data_type=data_type)


def fit(dataset, classifier, cap, **options):
    return fit_model(dataset, Options(**options), *own_candidates(classifier, [cap]))


def own_values(model, dataset):
    return dataset.values[:, [dataset.genes.index(gene) for gene in model.genes]]


def error(model, dataset):
    return np.mean(model.scores(own_values(model, dataset)).argmax(axis=1) != dataset.y)


@cache
def fitted(classifier, data_type):
    """A model, and new samples with gaps."""
    model = fit(study(data_type), classifier, 6 if classifier == "panel" else 40)
    return model, own_values(model, study(data_type, seed=5, gaps=0.1))


def whole_training(dataset):
    return Problem(dataset, Options()).training(dataset.y, np.ones_like(dataset.y))


@pytest.mark.parametrize("classifier", BOTH)
@pytest.mark.parametrize("data_type", DATA_TYPES)
@pytest.mark.parametrize("sizes", [(14, 11), (10, 12, 9, 10)])
def test_new_samples_are_called_well(classifier, data_type, sizes):
    model = fit(study(data_type, sizes), classifier, 12 if classifier == "panel" else 60)
    assert error(model, study(data_type, [40] * len(sizes), seed=7)) < 0.1


@pytest.mark.parametrize("classifier", BOTH)
@pytest.mark.parametrize("data_type", DATA_TYPES)
def test_the_search_scores_what_the_saved_model_does_on_its_own_genes(classifier, data_type):
    dataset = study(data_type, (9, 8, 8), gaps=0.05)
    problem = Problem(dataset, Options())
    candidates = own_candidates(classifier, [2, 5, 20])
    is_kept = np.arange(25) % 6 > 0
    scores = Grid(candidates, problem.chooser).evaluate(problem.training(dataset.y, is_kept * 1), np.arange(25))
    for candidate, searched in zip(candidates, scores, strict=True):
        model = fit_model(dataset.subset(is_kept), Options(), candidate)
        model = Model.from_dict(json.loads(json.dumps(model.to_dict())))
        values = own_values(model, dataset)
        np.testing.assert_allclose(model.scores(values), searched, atol=1e-9)
        np.testing.assert_array_equal(model.scores(values[3:4]), model.scores(values)[3:4])


@pytest.mark.parametrize("classifier", BOTH)
@pytest.mark.parametrize("data_type", DATA_TYPES)
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_held_out_samples_values_and_label_change_no_bit(classifier, data_type, gaps):
    dataset = study(data_type, gaps=gaps, n_genes=500)
    values = dataset.values.copy()
    values[0] = values[-1, ::-1] * 1.5
    outcomes = []
    for version in (dataset, replace(dataset, values=values, labels=("b", *dataset.labels[1:]))):
        problem = Problem(version, Options(transform="none"))
        training = problem.training(version.y, np.arange(25) % 3)
        genes = []
        scores = Grid(own_candidates(classifier, [3, 30]), problem.chooser).evaluate(training, np.arange(1, 25), genes)
        outcomes.append((scores.tobytes(), [chosen.tolist() for chosen in genes]))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("classifier", BOTH)
@pytest.mark.parametrize("n_classes", [2, 7])
@pytest.mark.parametrize("cap", [1, 2, 3, 10, 1000])
def test_a_cap_is_kept_and_never_leaves_a_model_empty(classifier, n_classes, cap):
    dataset = synthetic([4] * n_classes, shift=0)
    assert 2 <= len(fit(dataset, classifier, cap).genes) <= max(cap, 2)


@pytest.mark.parametrize("classifier", BOTH)
@pytest.mark.parametrize("data_type", DATA_TYPES)
@pytest.mark.parametrize("transform", ["none", "rank"])
def test_the_transform_cannot_turn_the_calls_round(classifier, data_type, transform):
    model = fit(study(data_type), classifier, 20, transform=transform)
    assert error(model, study(data_type, (40, 40), seed=7)) < 0.1


@pytest.mark.parametrize("classifier", BOTH)
def test_two_genes_are_enough_even_without_noise(classifier):
    values = np.repeat([[1.0, 2.0], [3.0, 2.1]], 4, axis=0)
    dataset = Dataset(values, ("marker", "steady"), tuple("abcdefgh"), tuple("aaaabbbb"), data_type="log")
    assert error(fit(dataset, classifier, 10), dataset) == 0


@given(st.sampled_from(DATA_TYPES), seeds)
def test_pairs_take_any_increasing_scale(data_type, seed):
    model, values = fitted("pairs", data_type)
    ranks = rankdata(values, axis=1, nan_policy="omit")
    powers = np.random.default_rng(seed).uniform(0.2, 5, (len(values), 1))
    np.testing.assert_array_equal(model.scores(ranks**powers - 7), model.scores(values))


@pytest.mark.parametrize("classifier", BOTH)
def test_a_model_of_logs_reads_ct_the_other_way_round(classifier):
    model, values = fitted(classifier, "log")
    np.testing.assert_allclose(model.scores(35 - values, "ct"), model.scores(values), atol=1e-9)


@pytest.mark.parametrize("sizes", [(14, 11), (10, 12, 9)])
def test_the_plain_rules_give_the_scores(sizes):
    model = fit(study("counts", sizes), "pairs", 30)
    values = own_values(model, study("counts", sizes, seed=3, gaps=0.3))
    rules = pairs.rules(model.parameters, model.genes, model.classes)
    for sample, scores, support in zip(values, model.scores(values), model.support(values), strict=True):
        level = dict(zip(model.genes, sample, strict=True))
        voted = []
        for label in {rule.label for rule in rules}:
            own = [rule for rule in rules if rule.label == label]
            ayes = sum(rule.weight for rule in own if level[rule.above] > level[rule.below])
            noes = sum(rule.weight for rule in own if level[rule.above] < level[rule.below])
            expected = model.parameters["scale"][0] * (ayes - noes) / (ayes + noes + 2 / len(own))
            assert scores[model.classes.index(label)] == pytest.approx(expected)
            voted.append(ayes + noes)
        assert support == pytest.approx(min(voted))


@pytest.mark.parametrize("n_genes", [12, 60])
def test_the_genes_shares_of_the_vote_are_a_ridge_discriminant(n_genes):
    dataset = study("log", n_genes=n_genes)
    shortlist = Shortlist.of(whole_training(dataset), np.arange(n_genes), n_genes)
    levels = dataset.values - dataset.values.mean(axis=1, keepdims=True)
    first, second = (levels[dataset.y == label] for label in (0, 1))
    covariance = (np.cov(first.T, bias=True) + np.cov(second.T, bias=True)) / 2 * 25 / 23
    spreads = np.sqrt(covariance.diagonal() + (pairs.FLOOR * 0.7) ** 2)
    scaled = covariance / np.outer(spreads, spreads)
    effects = (second.mean(axis=0) - first.mean(axis=0)) / spreads
    expected = np.linalg.solve(scaled / (pairs.PENALTY * scaled.trace()) + np.eye(n_genes), effects)
    np.testing.assert_allclose(pairs.gene_weights(shortlist, 0.7)[0], expected)


def test_pairs_bear_the_loss_of_most_genes_and_a_shift_of_each():
    def cohort(seed):
        dataset = synthetic((30, 30), 1000, 0, seed)
        effects = np.repeat([1, -1, 0], [100, 100, 800])
        return replace(dataset, values=dataset.values + np.outer(dataset.y - 0.5, effects) + np.arange(1000) % 7)

    model = fit(cohort(0), "pairs", 400)
    random = np.random.default_rng(2)
    shape = (30, len(model.genes))  # platforms x genes
    platforms = np.where(random.random(shape) < 0.7, np.nan, random.normal(0, 0.7, shape))
    other = cohort(1)
    values = own_values(model, other)
    assert np.mean([model.scores(values + shifts).argmax(axis=1) != other.y for shifts in platforms]) < 0.1


@pytest.mark.parametrize("classifier", BOTH)
@pytest.mark.parametrize("value", [0, np.nan])
def test_a_sample_with_nothing_measured_has_no_support(classifier, value):
    model, values = fitted(classifier, "counts")
    empty = np.full((1, values.shape[1]), value, float)
    assert model.support(empty) == 0
    assert np.isfinite(model.scores(empty)).all()


@given(st.sampled_from(DATA_TYPES), seeds)
def test_the_amount_of_rna_does_not_change_a_panels_scores(data_type, seed):
    model, values = fitted("panel", data_type)
    amounts = np.random.default_rng(seed).uniform(-12, 12, (len(values), 1))
    changed = values + amounts if data_type in ("log", "ct") else values * 2**amounts
    np.testing.assert_allclose(model.scores(changed), model.scores(values), atol=1e-9)


@pytest.mark.parametrize("data_type", DATA_TYPES)
def test_a_panels_score_can_be_worked_out_by_hand(data_type):
    model, _ = fitted("panel", data_type)
    values = own_values(model, study(data_type, seed=5))
    if data_type in ("log", "ct"):
        logs = values if data_type == "log" else -values
    else:
        logs = np.log2(values.clip(0) + (values.clip(0) @ model.parameters["pseudo_shares"])[:, None])
    weights, intercepts = model.formula()
    np.testing.assert_allclose(logs @ weights.T + intercepts, model.scores(values), atol=1e-9)


@pytest.mark.parametrize("sizes", [(14, 11), (10, 12, 9, 7)])
@pytest.mark.parametrize("n_references", [0, 1, 3])
def test_a_panel_equals_a_plain_forward_selection(sizes, n_references):
    n_genes = 24
    dataset = study("log", sizes, n_genes=n_genes)
    dataset = replace(dataset, reference_genes=dataset.genes[n_genes - n_references :])
    references = list(range(n_genes - n_references, n_genes))
    logs = dataset.values
    by_spread = np.argsort(logs.var(axis=0))
    abundant = by_spread[logs.mean(axis=0)[by_spread] >= np.sort(logs.mean(axis=0))[11]]
    levels = logs - logs[:, references or abundant[:7]].mean(axis=1, keepdims=True)
    classes = [levels[dataset.y == label] for label in range(len(sizes))]
    means = np.array([rows.mean(axis=0) for rows in classes])
    within = np.mean([np.cov(rows.T, bias=True) for rows in classes], axis=0) * sum(sizes) / (sum(sizes) - len(sizes))
    spreads = np.outer(within.diagonal(), within.diagonal()) ** 0.5 + 1e-30
    target = spreads * (within / spreads) ** 3 + panel.FLOOR * np.sort(within.diagonal())[11] * np.eye(n_genes)
    covariance = np.average([within, target], axis=0, weights=[sum(sizes), panel.PRIOR_SAMPLES])

    def precision(genes):
        """Over the weights that sum to zero, and are equal for the references."""
        rules = [np.ones(len(genes)), *(np.eye(len(genes))[0] - np.eye(len(genes))[1:n_references])]
        free = null_space(rules) if len(genes) > 1 else np.eye(1)
        return free @ np.linalg.inv(free.T @ covariance[np.ix_(genes, genes)] @ free) @ free.T

    def confusion(genes):
        gaps = [first - second for first, second in combinations(means[:, genes], 2)]
        return logsumexp([-gap @ precision(genes) @ gap / 8 for gap in gaps])

    chosen = references.copy()
    while len(chosen) < 7:
        chosen.append(min(set(range(n_genes)) - set(chosen), key=lambda gene: confusion([*chosen, gene])))
    weights = means[:, chosen] @ precision(chosen)
    expected = logs[:, chosen] @ weights.T - (weights * means[:, chosen]).sum(axis=1) / 2

    model = fit(dataset, "panel", 7, transform="none")
    assert set(model.genes) == {dataset.genes[gene] for gene in chosen}
    scores = model.scores(own_values(model, dataset))
    ratios = np.diff(scores) / np.diff(expected)
    np.testing.assert_allclose(ratios, abs(ratios[0, 0]), rtol=1e-5)


def test_a_panel_takes_genes_that_complement_each_other():
    dataset = synthetic((30, 30), 200, 0)
    values = dataset.values.copy()
    values[:, :10] = values[:, :1] + 0.1 * values[:, :10] + 2.5 * dataset.y[:, None]  # ten copies of the best gene
    values[:, 10] += 2 * dataset.y
    genes = set(fit(replace(dataset, values=values), "panel", 5).genes)
    assert len(genes.intersection(dataset.genes[:10])) == 1
    assert dataset.genes[10] in genes


@pytest.mark.parametrize("data_type", DATA_TYPES)
def test_reference_genes_count_towards_the_size(data_type):
    dataset = study(data_type)
    references = tuple(dataset.genes[gene] for gene in sorted(study("counts").values.min(axis=0).argsort()[-2:]))
    model = fit(replace(dataset, reference_genes=references), "panel", 5)
    assert model.genes[3:] == references
    assert model.parameters["references"].tolist() == [0, 0, 0, 1, 1]


def test_a_well_that_was_not_detected_counts_as_scarce_unless_the_gene_is_abundant():
    def cohort(seed):
        y = np.repeat([0, 1], 30)
        values = np.random.default_rng(seed).normal([36, 20, 21], 0.7, (60, 3)) - np.outer(y, [4, 0, 0])
        values[values > 36] = np.nan
        names = tuple(map(str, range(60)))
        return Dataset(values, ("marker", "steady1", "steady2"), names, tuple(map(str, y)), data_type="ct")

    model = fit(cohort(0), "panel", 3)
    assert error(model, cohort(1)) < 0.05
    assert model.support(own_values(model, cohort(1))).min() == 1
    failed_well = np.array([[{"marker": 32, "steady1": np.nan, "steady2": 21}[gene] for gene in model.genes]])
    assert model.scores(failed_well).argmax() == 1
    assert model.support(failed_well) == 2 / 3


@pytest.mark.parametrize(
    ("classifier", "name", "value"),
    [("pairs", "above", 10**6), ("pairs", "below", -1), ("pairs", "labels", 2), ("panel", "pseudo_shares", -1)],
)
def test_an_impossible_parameter_is_refused(classifier, name, value):
    stored = fitted(classifier, "log")[0].to_dict()
    stored["parameters"][name][0] = value
    with pytest.raises(InputError, match="impossible value"):
        Model.from_dict(stored)
