"""External validation: a fixed predictor's calls on new samples whose classes are known."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.diagnostics.assessment import Assessment, assess
from predictor.diagnostics.classes import Share, weighted_share
from predictor.metrics import METRICS, Metric
from predictor.predict import Prediction
from predictor.result import Estimate, HeldOut
from predictor.scoring.interval import FIXED, error_estimates

_THRESHOLDS = np.arange(1, 100) / 100
_MOST_BINS = 10
_SAMPLES_PER_BIN = 15
_MOST_STEPS = 100
_Z = 1.959964


class Coefficient(NamedTuple):
    """With Wald's 95% interval."""

    estimate: float
    low: float
    high: float


class RiskBin(NamedTuple):
    claimed: float  # the mean probability of the positive class
    observed: Share  # that class's share


class Risk(NamedTuple):
    """How good the positive class's probability is, after Van Calster et al. (2019) and Vickers & Elkin (2006)."""

    mean: float
    observed: float  # the positive class's share
    intercept: Coefficient | None  # in log odds, with the slope held at 1; below 0, risks are overstated
    slope: Coefficient | None  # below 1, probabilities are too extreme; None if they sort the classes perfectly
    bins: list[RiskBin]
    thresholds: Floats
    net_benefit: Floats  # of acting on each sample whose probability reaches the threshold
    net_benefit_of_all: Floats


class PredictiveValues(NamedTuple):
    """At a prevalence. The bounds take both rates at their own bounds, so they err wide."""

    prevalence: float
    positive: Share | None
    negative: Share | None


class Validation(NamedTuple):
    n_samples: int
    n_wrong: int
    n_classes: int  # that these samples are of
    metric: str  # that leads: the training's
    error: Estimate
    balanced: Estimate
    assessment: Assessment
    brier: float
    brier_baseline: float  # of giving every sample this file's shares of the classes
    risk: Risk | None  # with two classes, both present
    predictive_values: PredictiveValues | None

    @property
    def measure(self) -> Metric:
        return METRICS[self.metric]

    @property
    def headline(self) -> Estimate:
        return self.balanced if self.measure.balanced else self.error


def validate(prediction: Prediction) -> Validation | None:
    """None if no sample counts."""
    counted = np.flatnonzero(prediction.validated)
    if prediction.labels is None or not len(counted):
        return None
    classes = tuple(prediction.classes)
    code: dict[str | None, int] = {name: index for index, name in enumerate(classes)}
    y = np.array([code[prediction.labels[at]] for at in counted])
    call = np.array([code[prediction.calls[at]] for at in counted])
    units = np.asarray(prediction.units)[counted]
    probabilities = prediction.probabilities[counted]
    scores = np.log(probabilities)
    error, balanced = error_estimates(call != y, y, units)
    calls = HeldOut(np.arange(len(y)), np.ones(len(y)), call, scores, scores)
    assessment = assess(calls, y, units, classes, prediction.positive)

    n_classes = len(set(y.tolist()))
    risk = predictive_values = None
    if prediction.positive and n_classes == 2:
        positive = code[prediction.positive]
        risk = judge_risk(probabilities[:, positive], y == positive, units)
        sensitivity, specificity, *_ = assessment.rates[positive]
        if prediction.prevalence and sensitivity and specificity:
            predictive_values = at_prevalence(sensitivity, specificity, prediction.prevalence)
    trained = prediction.predictor and prediction.predictor.headline
    return Validation(
        n_samples=len(y),
        n_wrong=int((call != y).sum()),
        n_classes=n_classes,
        metric=trained.metric if trained and n_classes > 1 else "error",
        error=error,
        balanced=balanced,
        assessment=assessment,
        brier=brier_score(probabilities, y),
        brier_baseline=brier_score(np.bincount(y, minlength=len(classes))[None] / len(y), y),
        risk=risk,
        predictive_values=predictive_values,
    )


def brier_score(probabilities: Floats, y: Ints) -> float:
    """As scikit-learn has it: summed over the classes, and halved if there are two."""
    n_classes = probabilities.shape[1]
    total = ((probabilities - np.eye(n_classes)[y]) ** 2).sum(axis=1).mean()
    return float(total / 2 if n_classes == 2 else total)


def judge_risk(risks: Floats, is_positive: Array, units: Ints) -> Risk:
    log_odds = np.log(risks) - np.log1p(-np.minimum(risks, 1 - 1e-16))
    ones = np.ones((len(risks), 1))
    ranges = [(side.min(), side.max()) for side in (log_odds[is_positive], log_odds[~is_positive])]
    do_overlap = ranges[0][0] < ranges[1][1] and ranges[1][0] < ranges[0][1]
    odds = _THRESHOLDS / (1 - _THRESHOLDS)
    acted_on = risks >= _THRESHOLDS[:, None]
    return Risk(
        mean=float(risks.mean()),
        observed=float(is_positive.mean()),
        intercept=_last_coefficient(ones, log_odds, is_positive),
        slope=_last_coefficient(np.column_stack([ones, log_odds]), 0.0, is_positive) if do_overlap else None,
        bins=_bins(risks, is_positive, units),
        thresholds=_THRESHOLDS,
        net_benefit=(acted_on & is_positive).mean(axis=1) - (acted_on & ~is_positive).mean(axis=1) * odds,
        net_benefit_of_all=is_positive.mean() - (1 - is_positive.mean()) * odds,
    )


def at_prevalence(sensitivity: Share, specificity: Share, prevalence: float) -> PredictiveValues:
    def value(found: Share, spared: Share, share: float) -> Share | None:
        right = share * np.array(found)
        wrong = (1 - share) * (1 - np.array(spared))
        if not right[0] + wrong[0]:  # the call was never made
            return None
        return Share(*(right / np.maximum(right + wrong, 1e-100)).tolist())

    positive = value(sensitivity, specificity, prevalence)
    return PredictiveValues(prevalence, positive, value(specificity, sensitivity, 1 - prevalence))


def _last_coefficient(design: Floats, offset: Floats | float, outcome: Array) -> Coefficient | None:
    """Of a logistic regression, by Newton's method with short steps. None if that does not settle."""
    coefficients = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        fitted = (1 + np.tanh((design @ coefficients + offset) / 2)) / 2
        covariance = np.linalg.pinv(design.T @ (design * (fitted * (1 - fitted))[:, None]))
        step = covariance @ design.T @ (outcome - fitted)
        coefficients += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-9:
            reach = _Z * np.sqrt(covariance[-1, -1])
            return Coefficient(*(coefficients[-1] + np.array([0, -reach, reach])).tolist())
    return None


def _bins(risks: Floats, is_positive: Array, units: Ints) -> list[RiskBin]:
    """Of about equal size. Equal probabilities share a bin."""
    n_bins = int(np.clip(len(risks) // _SAMPLES_PER_BIN, 2, _MOST_BINS))
    numbers = np.searchsorted(np.quantile(risks, np.arange(1, n_bins) / n_bins), risks)
    bins = []
    for number in np.unique(numbers):
        if share := weighted_share(is_positive, (numbers == number).astype(float), units, FIXED):
            bins.append(RiskBin(float(risks[numbers == number].mean()), share))
    return bins
