"""A small stand-in for a matrix, in which samples lie about as far apart as in the whole."""

import numpy as np

from predictor.arrays import Floats, Ints


def varying_genes(values: Floats, most: int) -> Ints:
    """Evenly spaced genes among those that are not constant."""
    varying = np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    return varying[np.linspace(0, len(varying) - 1, min(most, len(varying))).astype(int)]


def centred(values: Floats) -> Floats:
    """Each gene less its mean, with 0 for a gap."""
    gaps = np.isnan(values)
    filled = np.where(gaps, 0, values)
    filled -= filled.sum(axis=0) / np.maximum(len(values) - gaps.sum(axis=0), 1)
    filled[gaps] = 0
    return filled
