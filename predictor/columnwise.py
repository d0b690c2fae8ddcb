"""Per-gene summaries of a samples x genes matrix that may have gaps."""

import numpy as np

from predictor.arrays import Floats, Ints


def varying_genes(values: Floats, most: int) -> Ints:
    """Evenly spaced genes among those that are not constant."""
    varying = np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    return varying[np.linspace(0, len(varying) - 1, min(most, len(varying))).astype(int)]


def column_means(values: Floats) -> Floats:
    """Leaving out gaps, and 0 for a column that has nothing else."""
    sums = values.sum(axis=0)
    if not np.isnan(sums).any():
        return sums / max(len(values), 1)
    known = ~np.isnan(values)
    return np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)


def centred(values: Floats) -> Floats:
    """Each gene less its mean, with 0 for a gap."""
    deviations = values - column_means(values)
    deviations[np.isnan(deviations)] = 0
    return deviations
