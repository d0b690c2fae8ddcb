"""95% intervals for errors and other shares.

Each is a score interval, as Wilson's is: it holds every truth from which the estimate is at most Z standard deviations
away. For a fixed predictor the variance is the binomial one. A search's held-out calls need an allowance beyond that.
"""

from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.options import Options
from predictor.result import Estimate
from predictor.scoring.errors import sample_weights

Z = 1.959964


class Allowance(NamedTuple):
    """A search's fits share most of their samples, so they err together; and each lacks some that the predictor has."""

    rare: float = 1.0  # towards more misses: times the binomial variance, where the true share is near 0
    even: float = 1.0  # the same where it is a half or more
    slack: float = 0.0  # towards fewer: how many missed samples are forgiven first
    hope: float = 0.0  # and the factor of the variance is 1 + this / the root of the number of samples
    pooling: float = 0.5  # the power of `Evidence.dispersion` that is believed


class Allowances(NamedTuple):
    error: Allowance
    rate: Allowance  # sensitivity and its like
    auc: Allowance


FIXED = Allowances(*[Allowance(pooling=0.0)] * 3)

# `python -m benchmarks.refit` prints these.
K_FOLD = Allowances(
    Allowance(rare=1.4, even=1.59, slack=1.25, hope=6),
    Allowance(rare=1.2, even=1.20, slack=1.25, hope=2),
    Allowance(rare=1.0, even=1.80, slack=0.25, hope=24),
)
LEAVE_ONE_OUT = Allowances(
    Allowance(rare=1.2, even=2.25, slack=0.25, hope=14),
    Allowance(rare=1.0, even=2.20, slack=1.50, hope=6),
    Allowance(rare=1.0, even=2.80, slack=0.25, hope=28),
)
BOOTSTRAP = Allowances(
    Allowance(rare=1.2, even=1.00, slack=0.50, hope=14),
    Allowance(rare=1.0, even=1.80, slack=1.25, hope=18),
    Allowance(rare=2.0, even=1.00, slack=0.25, hope=16),
)


def allowances(options: Options) -> Allowances:
    """For the held-out calls of a search with these options."""
    scheme = options.outer_scheme
    if not scheme.refits:
        return BOOTSTRAP
    return LEAVE_ONE_OUT if scheme.leaves_one_out else K_FOLD


class Evidence(NamedTuple):
    """What samples say of a share of misses. The fields may be arrays, with one entry for each study."""

    missed: Any
    size: Any  # how many independent samples, or for an AUC pairs, it is worth
    n_samples: Any  # for an AUC, as many as would give the same pairs per sample in two equal classes
    dispersion: Any  # how much the samples differ, as a share of how much single calls would; at most 1
    overlap: Any = 0.0  # for an AUC, how many other pairs share a sample with each

    def variance(self, truth: Any) -> Any:
        """Binomial, or with overlap Newcombe's (2006)."""
        together = self.overlap * ((1 - truth) / (2 - truth) + truth / (1 + truth))
        return truth * (1 - truth) * (1 + together) / self.size

    def interval(self, allowance: Allowance) -> tuple[Any, Any]:
        hopeful = self.missed - allowance.slack / self.n_samples
        inflation = 1 + allowance.hope / self.n_samples**0.5
        fewest = self._edge(hopeful * (hopeful > 0), 0.0, inflation, inflation, allowance.pooling)
        return fewest, self._edge(self.missed, 1.0, allowance.rare, allowance.even, allowance.pooling)

    def _edge(self, estimate: Any, bound: float, rare: Any, even: Any, pooling: float) -> Any:
        """The plausible truth that is nearest the bound, by bisection."""
        reach = Z**2 * self.dispersion**pooling
        edge = estimate
        step = bound - estimate
        for _ in range(30):
            step = step / 2
            truth = edge + step
            guessing = 1 + (truth < 0.5) * (4 * truth**2 - 1)  # from 0 without misses, to 1 at a half and beyond
            inflation = rare + (even - rare) * guessing
            edge = edge + step * ((truth - estimate) ** 2 <= reach * inflation * self.variance(truth))
        return edge


def wilson(share: float, size: float) -> tuple[float, float]:
    return Evidence(share, size, size, 1.0).interval(FIXED.rate)


def share_evidence(hits: Floats, units: Ints, weights: Floats) -> Evidence:
    """From per-sample values in [0, 1]. A weight of 0.3 counts as 0.3 of a sample."""
    weights = np.asarray(weights, np.float64)
    missed = float(np.clip(1 - (weights * hits).sum() / weights.sum(), 0, 1))
    size = min(_effective_size(weights, units), float(weights.sum()))
    variance = float(np.average((1 - missed - hits) ** 2, weights=weights))
    return Evidence(missed, size, size, _dispersion(variance, missed, size))


def error_evidence(wrong: Floats, y: Ints, units: Ints | None, balanced: bool) -> Evidence:
    """From each sample's share of wrong calls."""
    wrong = np.asarray(wrong, np.float64)
    sizes = np.bincount(y)
    weights = sample_weights(sizes, balanced)[y]
    error = float(np.clip((weights * wrong).sum(), 0, 1))
    size = _effective_size(weights, np.arange(len(y)) if units is None else units * len(sizes) + y)
    variance = float(np.average((wrong - error) ** 2, weights=weights))
    if not balanced:  # a large class may be spared at a small one's cost, which is only partly luck
        rates = np.bincount(y, wrong) / np.maximum(sizes, 1)
        variance = (variance + float(np.mean((wrong - rates[y]) ** 2))) / 2
    return Evidence(error, size, size, _dispersion(variance, error, size))


def error_estimates(
    wrong: Floats, y: Ints, units: Ints | None = None, allowance: Allowance = FIXED.error
) -> tuple[Estimate, Estimate]:
    """The plain and the balanced error; by default of one fixed predictor, on samples that it has never seen."""

    def estimate(balanced: bool) -> Estimate:
        evidence = error_evidence(wrong, y, units, balanced)
        return Estimate(evidence.missed, *evidence.interval(allowance), _baseline(y, balanced))

    return estimate(False), estimate(True)


def _dispersion(variance: float, share: float, size: float) -> float:
    """One coin toss on both sides keeps it defined when nothing is missed."""
    return min((size * variance + 0.25) / (size * share * (1 - share) + 0.25), 1.0)


def _baseline(y: Ints, balanced: bool) -> float:
    sizes = np.bincount(y)
    return float(1 - 1 / np.count_nonzero(sizes) if balanced else 1 - sizes.max() / len(y))


def _effective_size(weights: Floats, cells: Ints) -> float:
    """How many independent samples a weighted mean is worth.

    The samples of one cell (one class in one group) count as one, whatever their number: they may be all but copies.
    """
    return float(weights.sum() ** 2 / (np.bincount(np.unique(cells, return_inverse=True)[1], weights) ** 2).sum())
