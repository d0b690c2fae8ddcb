import json

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.tree import DecisionTreeClassifier

from predictor.candidate import Candidate
from predictor.errors import InputError
from predictor.fitting.classifiers import elastic_net, forest, ridge
from predictor.fitting.features import Features
from predictor.fitting.model import Model, fit_model
from predictor.methods import CLASSIFIERS
from predictor.options import Options
from predictor.search import plan
from tests.search import twins
from tests.search.studies import KINDS, part, split, study

METRICS = ("error", "balanced-error")


@pytest.mark.parametrize("classifier", [*twins.CLASSIFIERS, "pam"])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("sizes", [(14, 25), (12, 15, 18), (8,) * 6])
def test_calls_match_the_twin_on_a_bootstrap(classifier, metric, sizes):
    dataset = study("normal", sizes, shift=1)
    options = Options(rankers="f-ratio", classifiers=classifier, sizes="1,3,17,40", metric=metric)
    planned, counts = plan(dataset, options), split(dataset.y, "bootstrap")
    scores = planned.grid.evaluate(planned.problem.training(dataset.y, counts), np.arange(len(counts)))
    x, y = dataset.values.repeat(counts, axis=0), dataset.y.repeat(counts)
    for candidate, own in zip(planned.candidates, scores, strict=True):
        differ = own.argmax(axis=1) != twins.calls(candidate, x, y, dataset.values, metric != "error")
        # Two SVM solvers stop at different points within the tolerance.
        assert differ.sum() <= classifier.startswith("svm"), candidate


@pytest.mark.parametrize("kind", KINDS)
def test_figs_options_match_the_twin(kind):
    dataset = study(kind, (15, 17), shift=1.5, n_genes=25)
    options = Options(preset="figs", rankers="wilcoxon", classifiers="svm-rbf", sizes="2,6,20", transform="none")
    planned, counts = plan(dataset, options), split(dataset.y, "bootstrap")
    scores = planned.grid.evaluate(planned.problem.training(dataset.y, counts), np.arange(len(counts)))
    x, y = dataset.values.repeat(counts, axis=0), dataset.y.repeat(counts)
    for candidate, own in zip(planned.candidates, scores, strict=True):
        clear = abs(own[:, 0] - own[:, 1]) > 0.01
        assert (own.argmax(axis=1) == twins.calls(candidate, x, y, dataset.values))[clear].all(), candidate


@pytest.mark.parametrize("names", [list(CLASSIFIERS), ["knn", "dlda"], ["svm-rbf", "knn"]])
@pytest.mark.parametrize(("kind", "sizes"), [("counts", (10, 14)), ("normal", (7, 8, 9))])
def test_a_classifier_scores_the_same_alone_and_beside_others(names, kind, sizes):
    dataset = study(kind, sizes)
    counts = split(dataset.y, "bootstrap")

    def scores(classifiers):
        planned = plan(dataset, Options(preset="figs", rankers="info-gain", classifiers=classifiers, sizes="1,7,500"))
        found = planned.grid.evaluate(planned.problem.training(dataset.y, counts), np.flatnonzero(counts == 0))
        return dict(zip(planned.candidates, found.tolist(), strict=True))

    assert scores(names) == {candidate: own for name in names for candidate, own in scores(name).items()}


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize(("kind", "sizes"), [("gaps", (10, 14)), ("counts", (12, 12)), ("normal", (7, 8, 9))])
@pytest.mark.parametrize("metric", METRICS)
def test_the_saved_model_calls_as_the_search_does(classifier, kind, sizes, metric):
    """This also holds the forest's shortcuts (lazy growth, early votes, one feature) to its whole trees."""
    dataset = study(kind, sizes)
    options = Options(
        preset="figs", rankers="t-test", classifiers=classifier, sizes="1,7", metric=metric, transform="none"
    )
    planned, inside = plan(dataset, options), np.arange(len(dataset.y)) % 3 > 0
    scores = planned.grid.evaluate(planned.problem.training(dataset.y, inside * 1), np.flatnonzero(~inside))
    for candidate, expected in zip(planned.candidates, scores, strict=True):
        model = fit_model(part(dataset, inside), planned.options, candidate)
        loaded = Model.from_dict(json.loads(json.dumps(model.to_dict())))
        values = dataset.values[~inside][:, [dataset.genes.index(gene) for gene in model.genes]]
        saved = loaded.scores(values)
        np.testing.assert_array_equal(saved, model.scores(values))
        np.testing.assert_array_equal(saved[:1], loaded.scores(values[:1]))
        rounding = 1e-4 if classifier == "ridge" else 1e-6  # it solves in single precision
        np.testing.assert_allclose(saved, expected, atol=rounding, rtol=1e-6, err_msg=candidate.id)
        if (formula := model.formula()) and classifier != "panel":  # a panel's formula is on its own logs
            by_hand = np.where(np.isnan(values), model.means, values) @ formula.weights.T + formula.intercepts
            np.testing.assert_allclose(by_hand, saved, atol=2e-4)


@pytest.mark.parametrize("sizes", [(25, 30), (15, 20, 25)])
@pytest.mark.parametrize("n_genes", [1, 10, 300])
def test_forest_votes_agree_with_scikit_learn(sizes, n_genes):
    dataset, new = (study("normal", sizes, seed, n_genes=n_genes) for seed in (0, 1))
    model = fit_model(dataset, Options(metric="error"), Candidate("f-ratio", "all", n_genes, False, False, "forest"))
    votes = model.scores(new.values[:, [dataset.genes.index(gene) for gene in model.genes]])
    expected = RandomForestClassifier(500, random_state=0).fit(dataset.values, dataset.y).predict_proba(new.values)
    noise = np.sqrt(2 * np.mean(expected * (1 - expected)) / 500)  # between two forests of 500 trees
    assert np.sqrt(np.mean((votes - expected) ** 2)) < 1.5 * noise


def test_trees_on_one_tied_feature_are_scikit_learns():
    dataset = study("counts", (15, 20, 25))
    values, training = dataset.values[:, :1].copy(), twins.training_of(dataset.values, dataset.y)
    query = np.arange(-1, 12, 0.25)[:, None]
    parameters = forest.FOREST.fit(Features(training, values))
    trees = [DecisionTreeClassifier().fit(values, dataset.y, draws) for draws in forest.bootstraps(training).draws]
    expected = np.mean([np.eye(3)[tree.predict(query)] for tree in trees], axis=0)
    np.testing.assert_allclose(forest.FOREST.score(parameters, query, 3), expected)


@pytest.mark.parametrize("sizes", [(15, 25), (10, 14, 18)])
@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("n_genes", [60, 400])  # the shortlist holds all of the first, and a quarter of the second
def test_elastic_net_matches_scikit_learn(sizes, balanced, n_genes, monkeypatch):
    monkeypatch.setattr(elastic_net, "TOLERANCE", 1e-9)
    dataset = study("normal", sizes, n_genes=n_genes)
    counts = split(dataset.y, "bootstrap")
    steps = list(elastic_net.path(twins.training_of(dataset.values, dataset.y, counts, balanced), n_genes))
    points = [step.point(n_genes) for step in steps]
    assert [step.n_genes for step in steps] == [len(point.genes) for point in points]
    x, y = dataset.values.repeat(counts, axis=0), dataset.y.repeat(counts)
    weights = twins.class_weights(y, balanced)[y]
    centres = np.average(x, axis=0, weights=weights)
    deviations = np.sqrt(np.average((x - centres) ** 2, axis=0, weights=weights))
    for point in (points[3], points[7], points[11]):
        oracle = LogisticRegression(alpha=len(y) * point.penalty, l1_ratio=0.5, solver="saga", tol=1e-5, max_iter=10**5)
        oracle.fit((x - centres) / deviations, y, weights)
        ours = np.zeros((len(sizes), n_genes))
        ours[:, point.genes] = point.weights * deviations[point.genes]
        np.testing.assert_allclose(ours if len(sizes) > 2 else ours[1:] - ours[0], oracle.coef_, atol=5e-3)


def test_a_cap_that_copies_of_one_gene_pass_at_once_still_gives_a_model():
    dataset = study("normal", (20, 20))
    training = twins.training_of(dataset.values.repeat(5, axis=1), dataset.y)
    assert [len(genes) for genes, _ in elastic_net.ELASTIC_NET.path(training, np.array([1, 2]))] == [1, 2]


def test_elastic_net_keeps_to_its_cap():
    dataset = study("normal", (20, 20), n_genes=200)
    models = [
        fit_model(dataset, Options(), Candidate("own", "all", cap, False, False, "elastic-net")) for cap in (5, 20)
    ]
    assert 0 < len(models[0].genes) <= 5 < len(models[1].genes) <= 20


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(("sizes", "n_genes"), [((6, 9, 12), 7), ((6, 9, 12), 40), ((20, 35, 50), 110)])
def test_ridge_matches_scikit_learn(balanced, sizes, n_genes):
    dataset = study("normal", sizes, n_genes=max(n_genes, 40))
    x, y = dataset.values[:, :n_genes], dataset.y
    training = twins.training_of(x, y, balanced=balanced)
    ours = ridge.RIDGE.fit(Features.of_genes(training, np.arange(n_genes), np.empty(0, np.int64)))
    scaled, weights = (x - x.mean(axis=0)) / twins.differences(x, y)[2], twins.class_weights(y, balanced)[y]
    oracle = Ridge(ridge.PENALTY * (scaled**2).sum(axis=1).mean())
    expected = oracle.fit(scaled, np.eye(3)[y], weights).predict(scaled)
    if balanced:
        others = ~np.eye(len(y), dtype=bool)
        held = np.array([oracle.fit(scaled[k], np.eye(3)[y[k]], weights[k]).predict(scaled[~k])[0] for k in others])
        means = np.array([held[y == label].mean(axis=0) for label in range(3)])
        expected -= [(means[k, k] + np.delete(means[:, k], k).mean()) / 2 for k in range(3)]
    scores = ridge.RIDGE.score(ours, x, 3)
    np.testing.assert_allclose(scores / scores.std(), expected / expected.std(), atol=1e-4)


@pytest.mark.parametrize(
    ("classifier", "name", "value"),
    [("knn", "labels", 2), ("svm-rbf", "labels", -1), ("som", "labels", 0.5), ("forest", "children", 0)],
)
def test_a_model_with_an_impossible_index_is_refused(classifier, name, value):
    data = fit_model(study("normal"), Options(), Candidate("sam", "all", 5, False, False, classifier)).to_dict()
    data["parameters"][name][0] = value
    with pytest.raises(InputError, match="damaged"):
        Model.from_dict(data)
    data["parameters"][name].pop(0)
    with pytest.raises(InputError, match="damaged"):
        Model.from_dict(data)
