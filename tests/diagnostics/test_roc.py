import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from predictor.diagnostics.assessment import assess
from predictor.diagnostics.roc import class_rocs, roc
from predictor.options import Options
from predictor.search import search
from tests.helpers import synthetic


@pytest.mark.parametrize("seed", range(5))
def test_curve_and_area_match_scikit_learn_with_ties_and_weights(seed):
    rng = np.random.default_rng(seed)
    positive, weight = rng.random(80) < 0.4, rng.random(80)
    score = (rng.normal(size=80) + positive).round(1)
    curve = roc(score, positive, weight, np.arange(80))
    expected = metrics.roc_curve(positive, score, sample_weight=weight, drop_intermediate=False)
    assert np.array(curve[:2]) == pytest.approx(np.array(expected[:2]))
    assert curve.auc.estimate == pytest.approx(metrics.roc_auc_score(positive, score, sample_weight=weight))


def test_each_class_is_set_against_the_rest_by_its_lead():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=60)
    scores = rng.normal(size=(60, 4)) + np.eye(4)[y]
    rocs = class_rocs(scores, y, np.ones(60), np.arange(60))
    assert list(rocs) == [0, 1, 2]
    for k, curve in rocs.items():
        lead = scores[:, k] - np.delete(scores, k, axis=1).max(axis=1)
        assert curve.auc.estimate == pytest.approx(metrics.roc_auc_score(y == k, lead))


@pytest.mark.parametrize(
    ("sizes", "shift", "copies"), [((20, 20), 0, 1), ((8, 30), 1, 1), ((6, 6), 3, 1), ((10, 10), 1, 4)]
)
def test_the_interval_covers_the_true_area(sizes, shift, copies):
    rng, truth = np.random.default_rng(1), stats.norm.cdf(shift / 2**0.5)
    units = np.tile(np.arange(sum(sizes)), copies)
    positive = units < sizes[0]
    areas = [
        roc(rng.normal(size=sum(sizes))[units] + shift * positive, positive, np.ones(len(units)), units).auc
        for _ in range(400)
    ]
    assert np.mean([area.low <= truth <= area.high for area in areas]) >= 0.93
    assert np.mean([area.high - area.low for area in areas]) < 0.45


@pytest.mark.parametrize("scheme", ["loo", "kfold", "bootstrap"])
def test_the_pooled_area_is_near_a_half_on_noise(scheme):
    areas = []
    for seed in range(25):
        data = synthetic((8, 16), 100, shift=0, seed=seed)
        options = Options(classifiers="svm-linear,dlda", sizes="10,100", inner=scheme, bootstraps=20, metric="error")
        held_out = search(data, options, threads=1).best.held_out
        areas.append(assess(held_out, data.y, data.units, data.classes, "b").auc("b").estimate)
    assert np.mean(areas) == pytest.approx(0.5, abs=0.09)
