"""How deeply each sample was measured, where that differs between the classes."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.columnwise import centred, column_means
from predictor.dataset import Column, Dataset

DEPTH = "depth"
DETECTED = "share of genes detected"

_MOST_GENES = 2000
_FEWEST_GENES = {"intensities": 30, "log": 100}  # a smaller set was chosen, and may well rise as one
# A few strong genes move a total too. These are the net shares of all genes that must move with it.
_MOVING_WITH_DEPTH = 0.5
_MOVING_WITH_DETECTION = 0.15


def depth_columns(dataset: Dataset) -> list[Column]:
    """The depth and the share of genes detected, as numbers, each only if it moves genes across the board."""
    if dataset.cohort_types:  # the cohorts' scales differ, and the cohort column says all of that
        return []
    values = dataset.values[:, :: 1 + len(dataset.genes) // _MOST_GENES]
    is_unlogged = dataset.data_type in ("counts", "intensities")
    levels = np.log2(np.maximum(values, 0) + 1) if is_unlogged else values
    is_detected = values > 0 if is_unlogged else ~np.isnan(values)
    measures = {}
    if dataset.data_type == "counts":
        totals = np.log2(np.nansum(dataset.values, axis=1).clip(1))
        if _Shift.of(dataset, totals, levels).net_share >= _MOVING_WITH_DEPTH:
            measures[DEPTH] = totals
    elif len(dataset.genes) >= _FEWEST_GENES.get(dataset.data_type, np.inf):
        means = centred(levels).mean(axis=1)
        shift = _Shift.of(dataset, means, levels)
        if shift.net_share >= _MOVING_WITH_DEPTH and shift.is_even:
            measures[DEPTH] = means
    shares = is_detected.mean(axis=1)
    if _Shift.of(dataset, shares, is_detected.astype(np.float64)).net_share >= _MOVING_WITH_DETECTION:
        measures[DETECTED] = shares
    return [Column(name, "covariate", tuple(map(repr, measure.tolist()))) for name, measure in measures.items()]


class _Shift(NamedTuple):
    """How the genes differ between the two classes in which a measure is highest and lowest."""

    net_share: float  # of the genes that rise, less those that fall
    is_even: bool  # whether the genes share more of their rise than they differ in it, beyond chance

    @classmethod
    def of(cls, dataset: Dataset, measure: Floats, by_gene: Floats) -> _Shift:
        by_gene = by_gene[:, (np.nan_to_num(by_gene) != 0).any(axis=0)]
        if not by_gene.size:
            return cls(0.0, False)
        means = np.bincount(dataset.y, measure) / np.bincount(dataset.y)
        high = by_gene[dataset.y == means.argmax()]
        low = by_gene[dataset.y == means.argmin()]
        rises = column_means(high) - column_means(low)
        by_chance = sum((centred(part) ** 2).mean() / max(len(part) - 1, 1) for part in (high, low))
        return cls(float(np.sign(rises).mean()), bool(rises.var() - by_chance < rises.mean() ** 2))
