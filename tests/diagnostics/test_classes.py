import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from predictor.diagnostics.classes import class_rates, confusion_matrix

RNG = np.random.default_rng(0)
Y = RNG.integers(3, size=60)
CALLS = np.where(RNG.random(60) < 0.6, Y, RNG.integers(3, size=60))
UNITS = np.arange(60)


def counts(table):
    """Hits and misses of the four rates, from scikit-learn's table of one class against the rest."""
    (true_negative, false_positive), (false_negative, true_positive) = table
    hits = (true_positive, true_negative) * 2
    return zip(hits, (false_negative, false_positive, false_positive, false_negative), strict=True)


def test_rates_and_intervals_match_scikit_learn_and_scipy():
    tables = metrics.multilabel_confusion_matrix(Y, CALLS)
    for rates, table in zip(class_rates(np.eye(3)[CALLS], Y, UNITS), tables, strict=True):
        for share, (hits, misses) in zip(rates, counts(table), strict=True):
            interval = stats.binomtest(hits, hits + misses).proportion_ci(method="wilson")
            assert share == pytest.approx((hits / (hits + misses), *interval), abs=1e-6)


def test_shared_calls_count_as_weighted_ones():
    shares = RNG.dirichlet(np.ones(3), 60)
    rows = {"y_true": np.repeat(Y, 3), "y_pred": np.tile(np.arange(3), 60), "sample_weight": shares.ravel()}
    assert confusion_matrix(shares, Y) == pytest.approx(metrics.confusion_matrix(**rows))
    for rates, table in zip(class_rates(shares, Y, UNITS), metrics.multilabel_confusion_matrix(**rows), strict=True):
        assert [share.estimate for share in rates] == pytest.approx([a / (a + b) for a, b in counts(table)])


def test_copies_within_a_group_do_not_narrow_an_interval():
    copied = class_rates(np.eye(3)[np.tile(CALLS, 3)], np.tile(Y, 3), np.tile(UNITS, 3))
    assert np.array(copied) == pytest.approx(np.array(class_rates(np.eye(3)[CALLS], Y, UNITS)))


def test_a_class_that_is_never_called_has_no_predictive_value_and_an_uncalled_sample_does_not_count():
    first, second = class_rates(np.array([[1.0, 0], [0, 0], [1, 0]]), np.array([0, 0, 1]), np.arange(3))
    assert first.sensitivity.estimate == 1
    assert second.positive_predictive_value is None
