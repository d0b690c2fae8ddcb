"""95% intervals for errors and other shares."""

import math

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.options import Options
from predictor.result import Estimate, Result
from predictor.scoring.errors import sample_weights

Z = 1.959964

# A binomial interval does not fit a search's headline. These were set on simulated studies, and
# `python -m benchmarks.simulation` measures the coverage that they give.
_LEAST_INFLATION = 2.2
_EXTRA_INFLATION = {"loo": 2.0, "kfold": 1.0, "cohorts": 1.0}
_ABOVE = 0.7  # a fit without some samples tends to do worse, so the truth is less often above the estimate
_LEARNING = 0.7
_DISPERSION = 0.55


def share_interval(
    hits: Floats, units: Ints | None = None, inflation: float = 1.0, weights: Floats | None = None
) -> tuple[float, float, float]:
    """The mean of per-sample values in [0, 1], with Wilson's interval. A weight of 0.3 counts as 0.3 of a sample."""
    weights = np.ones(len(hits)) if weights is None else np.asarray(weights, np.float64)
    share = float(np.clip((weights * hits).sum() / weights.sum(), 0, 1))
    size = min(_effective_size(weights, np.arange(len(hits)) if units is None else units), float(weights.sum()))
    return share, *wilson(share, size / inflation)


def wilson(share: float, size: float) -> tuple[float, float]:
    pull = Z**2 / size
    middle, half = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return min(max((middle - half) / (1 + pull), 0.0), share), max(min((middle + half) / (1 + pull), 1.0), share)


def error_estimates(wrong: Floats, y: Ints, units: Ints | None = None) -> tuple[Estimate, Estimate]:
    """The plain and the balanced error of one fixed predictor, on samples that it has never seen."""
    estimates = []
    for balanced in (False, True):
        error, size = _share_and_size(np.asarray(wrong, np.float64), y, units, balanced)
        estimates.append(Estimate(error, *wilson(error, size), _baseline(y, balanced)))
    return estimates[0], estimates[1]


def search_estimates(wrong: Floats, y: Ints, units: Ints, options: Options) -> tuple[Estimate, Estimate]:
    """The plain and the balanced error of a search, from each sample's share of wrong held-out calls."""
    estimates = []
    for balanced in (False, True):
        error, size = _share_and_size(wrong, y, units, balanced)
        baseline = _baseline(y, balanced)
        if options.outer == "bbc":
            low, high = wilson(error, size / _bootstrap_inflation(wrong, y, balanced))
            # Its fits see 63% of the samples, so the further it beats the baseline, the better the truth may be.
            low *= min(low / baseline, 1) ** _LEARNING
        else:
            above = _ABOVE if balanced else _ABOVE * (1 + _share_within_classes(wrong, y)) / 2
            low, high = _nested_interval(error, size, str(options.outer), above)
        estimates.append(Estimate(error, low, high, baseline))
    return estimates[0], estimates[1]


def design_inflation(result: Result) -> float:
    """How many times the binomial variance to allow for a figure made from a search's held-out calls."""
    outer = str(result.options.outer)
    return 1.0 if outer == "bbc" else float(_nested_inflation(min(result.best.balanced.high, 0.5), outer))


def _nested_inflation(error: Floats | float, outer: str) -> Floats:
    """The folds share most of their training samples, so their calls err together; most of all near a coin toss."""
    return _LEAST_INFLATION + _EXTRA_INFLATION[outer] * 2 * np.minimum(error, 1 - error)


def _nested_interval(error: float, size: float, outer: str, above: float) -> tuple[float, float]:
    """As Wilson's: every true error from which the estimate is at most Z standard deviations away."""
    truths = np.linspace(0, 1, 10_001)
    variances = truths * (1 - truths) / size * _nested_inflation(truths, outer) * np.where(truths > error, above, 1)
    held = truths[(truths - error) ** 2 <= Z**2 * variances]
    return float(held.min(initial=error)), float(held.max(initial=error))


def _share_within_classes(wrong: Floats, y: Ints) -> float:
    """Of the binomial variance. The rest comes from the classes erring at different rates, which is not luck."""
    rates = (np.bincount(y, wrong) / np.maximum(np.bincount(y), 1))[y]
    return _over_binomial(rates * (1 - rates), wrong.mean())


def _bootstrap_inflation(wrong: Floats, y: Ints, balanced: bool) -> float:
    """At most 1: a share of calls over many resamples varies less than a single call does."""
    weights = sample_weights(np.bincount(y), balanced)[y] * len(y)
    error = (weights * wrong).mean()
    return _over_binomial(weights * (wrong - error) ** 2, error) ** _DISPERSION


def _over_binomial(variances: Floats, error: float) -> float:
    """The samples' variance over that of single calls. One coin toss on both sides keeps it defined at no error."""
    return float((variances.sum() + 0.25) / (len(variances) * error * (1 - error) + 0.25))


def _baseline(y: Ints, balanced: bool) -> float:
    sizes = np.bincount(y)
    return float(1 - 1 / np.count_nonzero(sizes) if balanced else 1 - sizes.max() / len(y))


def _share_and_size(hits: Floats, y: Ints, units: Ints | None, balanced: bool) -> tuple[float, float]:
    weights = sample_weights(np.bincount(y), balanced)[y]
    cells = np.arange(len(y)) if units is None else units * (y.max() + 1) + y
    return float(np.clip((weights * hits).sum(), 0, 1)), _effective_size(weights, cells)


def _effective_size(weights: Floats, cells: Ints) -> float:
    """How many independent samples a weighted mean is worth.

    The samples of one cell (one class in one group) count as one, whatever their number: they may be all but copies.
    """
    return float(weights.sum() ** 2 / (np.bincount(np.unique(cells, return_inverse=True)[1], weights) ** 2).sum())
