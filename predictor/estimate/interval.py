"""95% intervals for errors and other shares."""

import math

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.estimate.errors import sample_weights
from predictor.options import Options
from predictor.result import Estimate, Result

Z = 1.959964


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
        estimates.append(Estimate(error, *wilson(error, size / 1.5), _baseline(y, balanced)))
    return estimates[0], estimates[1]


def design_inflation(result: Result) -> float:
    """How many times the binomial variance to allow for a figure made from a search's held-out calls."""
    return 1.5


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
