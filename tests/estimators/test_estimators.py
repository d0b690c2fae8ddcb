import doctest

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy.sparse import csr_matrix
from sklearn.feature_selection import f_classif
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

from predictor.biology import ids
from predictor.errors import InputError
from predictor.estimators import GeneClassifier, GeneRanker, ProphetClassifier, steps, whole_search
from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
from predictor.predict import predictor as predictor_module
from predictor.search import search
from tests.helpers import synthetic

QUICK = {"folds": 2, "repeats": 1, "outer_folds": 3, "sizes": (2, 10), "threads": 1}
ESTIMATORS = [
    ProphetClassifier(**QUICK),
    *(GeneRanker(name, n_genes=2) for name in RANKERS if name != "given"),
    *(GeneClassifier(name) for name in CLASSIFIERS),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_scikit_learn_checks(estimator):
    checks = list(estimator_checks_generator(estimator))
    assert len(checks) > 40
    for instance, check in checks:
        if "array_api" not in str(check):  # it runs only with an environment variable, and concerns other arrays
            check(instance)


def frame(dataset):
    return pd.DataFrame(dataset.values, index=dataset.samples, columns=dataset.genes)


def test_the_estimator_gives_the_search_result_and_matches_genes_by_name(tmp_path):
    dataset, new = synthetic(), frame(synthetic(seed=1))
    model = ProphetClassifier(seed=5).fit(frame(dataset), dataset.labels)
    assert model.error_ == search(dataset, Options(seed=5)).headline()
    assert (model.predict(new) == dataset.labels).mean() > 0.8
    np.testing.assert_array_equal(model.predict_proba(new), model.predict_proba(new.iloc[:, ::-1].assign(extra=1.0)))
    with pytest.raises(InputError, match=model.genes_[0]):
        model.predict(new.drop(columns=model.genes_[0]))
    model.save(tmp_path)
    assert (tmp_path / "predictor.json").exists()


def test_numeric_classes_keep_their_order():
    dataset = synthetic((8, 8, 8), shift=4)
    y = np.array([10, 2, 33])[dataset.y]
    model = ProphetClassifier(**QUICK).fit(dataset.values, y)
    assert model.classes_.tolist() == [2, 10, 33]
    assert (model.predict(dataset.values) == y).all()
    assert (model.classes_[model.predict_proba(dataset.values).argmax(axis=1)] == y).all()


def test_groups_reach_the_search():
    dataset = synthetic()
    model = ProphetClassifier(**QUICK).fit(dataset.values, dataset.y, groups=np.arange(20) // 2)
    assert model.dataset_.units.tolist() == (np.arange(20) // 2).tolist()


def test_ranker_scores_match_scikit_learn():
    dataset = synthetic((7, 8, 9))
    ranker = GeneRanker(n_genes=5).fit(frame(dataset), dataset.y)
    np.testing.assert_allclose(ranker.scores_ * 21 / 2, f_classif(dataset.values, dataset.y)[0])
    assert set(ranker.get_feature_names_out()) == {dataset.genes[gene] for gene in np.argsort(-ranker.scores_)[:5]}


def test_a_pipeline_repeats_a_candidate_of_the_search():
    dataset = synthetic(shift=0.7)
    pipeline = make_pipeline(GeneRanker("wilcoxon", n_genes=5), GeneClassifier("dlda"))
    wrong = cross_val_predict(pipeline, dataset.values, dataset.y, cv=LeaveOneOut()) != dataset.y
    result = search(dataset, Options(preset="prophet", rankers="wilcoxon", classifiers="dlda", sizes=5))
    assert result.search_errors[0] == pytest.approx(wrong.mean())


@pytest.mark.parametrize("names", [range(60), range(7000, 7120, 2)], ids=["from 0", "Entrez"])
def test_integer_gene_ids_are_names_too(names):
    dataset = synthetic()
    X, new = (pd.DataFrame(item.values, columns=names) for item in (dataset, synthetic(seed=1)))
    model = ProphetClassifier(**QUICK).fit(X, dataset.y)
    np.testing.assert_array_equal(model.predict_proba(new), model.predict_proba(new.iloc[:, ::-1]))
    for call in (GeneClassifier("dlda").fit(X, dataset.y).predict, GeneRanker().fit(X, dataset.y).transform):
        with pytest.raises(ValueError, match="same order"):
            call(new.iloc[:, ::-1])


def test_an_anndata_brings_its_labels_and_covariates():
    dataset = synthetic((15, 15))
    ages = np.random.default_rng(0).normal(50 + 10 * dataset.y, 5)
    obs = pd.DataFrame({"kind": dataset.labels, "age": ages}, index=dataset.samples)
    data = AnnData(csr_matrix(dataset.values), obs, pd.DataFrame(index=dataset.genes))
    model = ProphetClassifier(covariates="age", **QUICK).fit(data, "kind")
    twin = ProphetClassifier(covariates="age", **QUICK).fit(frame(dataset), dataset.labels, sheet=obs[["age"]])
    assert model.result_.added_value.covariates == ("age",)
    np.testing.assert_array_equal(model.predict_proba(data), twin.predict_proba(frame(dataset), obs))
    with pytest.raises(InputError, match="needs the covariates 'age'"):
        model.predict(frame(dataset))


def test_cohorts_are_held_out_whole_and_a_new_one_is_aligned():
    parts = [synthetic(seed=seed).values + np.random.default_rng(seed).normal(0, 2, 60) for seed in range(3)]
    y = synthetic().y
    model = ProphetClassifier(sizes=10, threads=1).fit(np.vstack(parts[:2]), [*y, *y], cohorts=np.repeat([1, 2], 20))
    assert [item.name for item in model.result_.cohorts.errors] == ["1", "2"]
    with pytest.raises(InputError, match="another scale"):
        model.predict(parts[2])
    assert (model.set_params(align=True).predict(parts[2]) == y).mean() >= 0.9


def test_calls_follow_a_locked_threshold():
    dataset, new = synthetic((30, 30), shift=0.4), synthetic((100, 100), shift=0.4, seed=1)
    model = ProphetClassifier(operating_point="sensitivity=0.95", **QUICK).fit(dataset.values, dataset.y)
    assert model.predict(new.values).sum() > model.predict_proba(new.values).argmax(axis=1).sum()


@pytest.mark.parametrize("module", [steps, whole_search, predictor_module, ids], ids=lambda module: module.__name__)
def test_the_examples_run(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted and not outcome.failed
