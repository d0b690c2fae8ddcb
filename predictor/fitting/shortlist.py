"""A few hundred promising genes of a training part, as logs of their readings less each sample's amount of RNA."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.readings import UNLOGGED, rising
from predictor.fitting.selection import top_genes
from predictor.fitting.training import Training

_PSEUDO_QUANTILE = 0.1  # of the sizes of the readings: about where noise takes over, in any unit
_NEAR_THE_LIMIT = 3  # cycles


class Shortlist(NamedTuple):
    readings: Floats  # members x genes
    pseudo_count: float  # added before the log; 0 for readings that are logs already
    class_means: Floats  # classes x genes
    residuals: Floats  # members x genes, weighted so that residuals.T @ residuals is the covariance within classes
    variances: Floats
    undetected_levels: Floats  # what a gap stands for in a gene that can be too scarce to detect; else NaN
    averaging: Floats  # classes x members: it takes class means

    @classmethod
    def of(cls, training: Training, genes: Ints, n_steady: int) -> Shortlist:
        """The first `n_steady` genes measure the amount of RNA."""
        members = training.members
        assert training.readings is not None
        data_type = training.readings.data_type
        readings = training.readings.take(members.samples, genes)
        pseudo_count = _pseudo_count(readings) if data_type in UNLOGGED else 0.0
        logs = _logs(readings, pseudo_count, n_steady) if pseudo_count else rising(readings, data_type)
        levels, undetected_levels = _less_amounts(logs, n_steady, data_type)
        averaging = np.eye(len(members.sizes))[:, members.y] * (members.counts / members.sizes[members.y])
        class_means = averaging @ levels
        shares = members.priors @ averaging * members.n / max(members.n - len(members.sizes), 1)
        residuals = np.subtract(levels, class_means[members.y], out=levels)
        residuals *= np.sqrt(shares)[:, None]
        variances = np.einsum("sg,sg->g", residuals, residuals)
        return cls(readings, pseudo_count, class_means, residuals, variances, undetected_levels, averaging)


def contrasts(class_means: Floats) -> Floats:
    """Each class's means less the average of the other classes'. Of two classes, only the second's."""
    n_classes = len(class_means)
    gaps = (class_means * n_classes - class_means.sum(axis=0)) / (n_classes - 1)
    return gaps[1:] if n_classes == 2 else gaps


def best_in_turn(scores: Floats, ratios: Floats, count: int) -> Ints:
    """At most `count` genes: the best by each row of scores, then the second best by each, and so on."""
    depth = min(count, 2 * count // len(scores) + 1)
    ranked = np.column_stack([top_genes(row, ratios, depth) for row in scores]).ravel()
    return distinct(ranked)[:count]


def distinct(genes: Ints) -> Ints:
    """In the order of their first appearance."""
    return np.fromiter(dict.fromkeys(genes.tolist()), np.int64)


def quantile(values: Floats, share: float) -> float:
    """The nearest value below, which is several times quicker to find than `np.quantile`."""
    place = int(share * (len(values) - 1))
    return float(np.partition(values, place)[place])


def _pseudo_count(readings: Floats) -> float:
    sizes = np.abs(readings)
    measured = sizes[sizes > 0]
    return quantile(measured, _PSEUDO_QUANTILE) if len(measured) else 1.0


def _logs(readings: Floats, pseudo_count: float, n_steady: int) -> Floats:
    """The pseudo-count grows with a sample's amount of RNA, so that a zero is no lower in a deeper library."""
    values = np.maximum(readings, 0)
    amounts = _known_means(np.log2(values[:, :n_steady] + pseudo_count), axis=1)
    return np.log2(values + pseudo_count * np.exp2(amounts - amounts.mean())[:, None])


def _less_amounts(logs: Floats, n_steady: int, data_type: str) -> tuple[Floats, Floats]:
    """The levels with their gaps filled, and the `undetected_levels`."""
    usual = _known_means(logs, axis=0)
    levels = logs - _known_means(logs[:, :n_steady] - usual[:n_steady], axis=1)[:, None]
    undetected = np.full(len(usual), np.nan)
    if data_type == "ct":  # a gene that comes near the last cycle was too scarce to detect; any other well failed
        lowest = np.fmin.reduce(logs)
        is_scarce = lowest < np.fmin.reduce(lowest) + _NEAR_THE_LIMIT
        undetected[is_scarce] = np.fmin.reduce(levels)[is_scarce]
    np.copyto(levels, np.fmin(undetected, usual), where=np.isnan(levels))
    return levels, undetected


def _known_means(values: Floats, axis: int) -> Floats:
    """0 where all are gaps."""
    means = values.mean(axis=axis)
    if np.isnan(means).any():
        return np.nansum(values, axis=axis) / np.maximum(np.count_nonzero(values == values, axis=axis), 1)
    return means
