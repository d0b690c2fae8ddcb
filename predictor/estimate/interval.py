"""95% intervals for errors and other shares."""

import math

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.estimate.errors import sample_weights
from predictor.options import Options
from predictor.result import Estimate, Result

Z = 1.959964


def share_interval(hits: Floats, units: Ints | None = None, inflation: float = 1.0) -> tuple[float, float, float]:
    """The mean of per-sample values in [0, 1], with Wilson's interval for it."""
    hits = np.asarray(hits, np.float64)
    share, size = _share_and_size(hits, np.zeros(len(hits), np.int64), units, balanced=False)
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
        estimates.append(Estimate(error, *wilson(error, size / 1.5), _baseline(y, balanced)))
    return estimates[0], estimates[1]


def design_inflation(result: Result) -> float:
    """How many times the binomial variance to allow for a figure made from a search's held-out calls."""
    return 1.5


def _baseline(y: Ints, balanced: bool) -> float:
    sizes = np.bincount(y)
    return float(1 - 1 / np.count_nonzero(sizes) if balanced else 1 - sizes.max() / len(y))


def _share_and_size(hits: Floats, y: Ints, units: Ints | None, balanced: bool) -> tuple[float, float]:
    """The weighted mean, and how many independent samples it is worth.

    The samples of one class in one group count as one, whatever their number: they may be all but copies.
    """
    weights = sample_weights(np.bincount(y), balanced)[y]
    share = float(np.clip(weights @ hits, 0, 1))
    cells = np.arange(len(y)) if units is None else np.unique(units * (y.max() + 1) + y, return_inverse=True)[1]
    return share, float(1 / (np.bincount(cells, weights) ** 2).sum())
