import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import f_classif
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

from predictor.errors import InputError
from predictor.estimators import GeneClassifier, GeneRanker, ProphetClassifier
from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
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
