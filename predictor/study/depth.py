"""How deeply each sample was measured, where that differs between the classes."""

import numpy as np

from predictor.arrays import Floats
from predictor.columnwise import centred, column_means
from predictor.dataset import Column, Dataset

DEPTH = "depth"
DETECTED = "share of genes detected"

_MOST_GENES = 2000
_FEWEST_GENES = 100  # for the level of anything but counts: a smaller set was chosen, and may well rise as one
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
    found = {}
    if dataset.data_type == "counts":
        found[DEPTH] = np.log2(np.nansum(dataset.values, axis=1).clip(1)), levels, _MOVING_WITH_DEPTH
    elif dataset.data_type != "ct" and len(dataset.genes) >= _FEWEST_GENES:
        found[DEPTH] = centred(levels).mean(axis=1), levels, _MOVING_WITH_DEPTH
    found[DETECTED] = is_detected.mean(axis=1), is_detected.astype(np.float64), _MOVING_WITH_DETECTION
    return [
        Column(name, "covariate", tuple(map(repr, per_sample.tolist())))
        for name, (per_sample, per_gene, least) in found.items()
        if _moving_share(dataset, per_sample, per_gene) >= least
    ]


def _moving_share(dataset: Dataset, per_sample: Floats, per_gene: Floats) -> float:
    """Between the classes where a measure is highest and lowest: the share of genes that rise, less those that fall."""
    means = np.bincount(dataset.y, per_sample) / np.bincount(dataset.y)
    rises = column_means(per_gene[dataset.y == means.argmax()]) - column_means(per_gene[dataset.y == means.argmin()])
    is_seen = (np.nan_to_num(per_gene) != 0).any(axis=0)
    return float(np.sign(rises[is_seen]).mean()) if is_seen.any() else 0.0
