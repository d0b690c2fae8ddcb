import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from predictor.diagnostics.classes import Share
from predictor.diagnostics.validation import at_prevalence, brier_score, judge_risk

RANDOM = np.random.default_rng(0)
RISKS = RANDOM.uniform(0.02, 0.98, 300)
EVENTS = RANDOM.random(300) < expit(0.6 * logit(RISKS) - 1)
RISK = judge_risk(RISKS, EVENTS, np.arange(300))


def test_calibration_matches_scikit_learn_and_scipy():
    fit = LogisticRegression(alpha=0, tol=1e-10).fit(logit(RISKS)[:, None], EVENTS)
    assert RISK.slope.estimate == pytest.approx(fit.coef_[0, 0], abs=1e-5)
    assert RISK.slope.low < 0.6 < RISK.slope.high < 1
    intercept = brentq(lambda shift: expit(logit(RISKS) + shift).mean() - EVENTS.mean(), -5, 5)
    assert RISK.intercept.estimate == pytest.approx(intercept)


def test_classes_that_do_not_overlap_have_no_slope():
    assert judge_risk(RISKS, RISKS > 0.5, np.arange(300)).slope is None


def test_brier_score_matches_scikit_learn():
    probabilities = np.column_stack([1 - RISKS, RISKS])
    assert brier_score(probabilities, EVENTS.astype(int)) == pytest.approx(brier_score_loss(EVENTS, RISKS))
    assert brier_score(np.array([[0.5, 0.3, 0.2]]), np.array([0])) == pytest.approx(0.25 + 0.09 + 0.04)


def test_net_benefit_matches_its_definition():
    for threshold, benefit, of_all in zip(RISK.thresholds, RISK.net_benefit, RISK.net_benefit_of_all, strict=True):
        gains = [1 if event else -threshold / (1 - threshold) for event in EVENTS]
        assert benefit == pytest.approx(sum(g for g, risk in zip(gains, RISKS, strict=True) if risk >= threshold) / 300)
        assert of_all == pytest.approx(np.mean(gains))


def test_predictive_values_follow_bayes_rule():
    values = at_prevalence(Share(0.9, 0.8, 1.0), Share(0.8, 0.7, 0.9), 0.1)
    assert values.positive.estimate == pytest.approx(9 / (9 + 18))
    assert values.negative.estimate == pytest.approx(72 / (72 + 1))
