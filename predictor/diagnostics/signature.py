"""Each signature gene's direction, effect size and stand-ins. They describe all samples, and estimate nothing."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints

LEAST_CORRELATION = 0.8
MOST_STAND_INS = 3
_BLOCK = 4_000_000


class Effects(NamedTuple):
    """For each gene, the class that differs most from the rest."""

    marked: Ints
    difference: Floats  # that class's mean less the mean of the other samples
    size: Floats  # the same in pooled standard deviations (Cohen's d); infinite for a gene with no spread


def effects(values: Floats, y: Ints) -> Effects:
    """`values` is samples x genes, with NaN for gaps. With two classes, the marked one is where the gene is higher."""
    known = ~np.isnan(values)
    centred = _centred(values)
    members = (y == np.arange(y.max() + 1)[:, None]).astype(float)
    inside = members @ known
    sums = members @ centred
    outside = known.sum(axis=0) - inside
    with np.errstate(divide="ignore", invalid="ignore"):
        # A centred gene sums to 0, so the other samples sum to the negative.
        difference = np.nan_to_num(sums / inside + sums / outside, posinf=0, neginf=0)
        total = (centred**2).sum(axis=0)
        within = total - difference * sums
        within[within < 1e-12 * total] = 0
        size = np.where(difference == 0, 0, difference / np.sqrt(within / np.maximum(inside + outside - 2, 1)))
    marked = difference.argmax(axis=0) if len(members) == 2 else np.abs(size).argmax(axis=0)
    genes = np.arange(values.shape[1])
    return Effects(marked, difference[marked, genes], size[marked, genes])


def usable_genes(values: Floats) -> Ints:
    """The genes that a search could select: those that vary, and are known in at least half the samples."""
    varies = np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    return np.flatnonzero(varies & (2 * np.isnan(values).sum(axis=0) <= len(values)))


def stand_ins(values: Floats, signature: Ints, among: Ints) -> list[list[tuple[int, float]]]:
    """For each signature gene, the others in `among` that follow it most closely, as (gene, Pearson's r)."""
    found: list[list[tuple[int, float]]] = [[] for _ in signature]
    targets = unit_columns(values[:, signature]).T
    step = max(1, _BLOCK // max(1, *targets.shape))
    for start in range(0, len(among), step):
        block = among[start : start + step]
        correlations = targets @ unit_columns(values.take(block, axis=1))
        _, rows, columns = np.intersect1d(signature, block, assume_unique=True, return_indices=True)
        correlations[rows, columns] = 0  # a gene is no stand-in for itself
        for row in np.flatnonzero(correlations.max(axis=1) >= LEAST_CORRELATION):
            close = np.flatnonzero(correlations[row] >= LEAST_CORRELATION)
            close = close[np.argsort(-correlations[row, close], kind="stable")[:MOST_STAND_INS]]
            found[row] += zip(block[close].tolist(), correlations[row, close].tolist(), strict=True)
    return [sorted(close, key=lambda pair: -pair[1])[:MOST_STAND_INS] for close in found]


def unit_columns(values: Floats) -> Array:
    """Each gene centred and scaled to length 1. Single precision is ample for an r shown to two places."""
    centred = _centred(values)
    centred /= np.maximum(np.sqrt(np.einsum("ij,ij->j", centred, centred)), 1e-300)
    return centred.astype(np.float32)


def _centred(values: Floats) -> Floats:
    """Each gene less its mean, with gaps at 0."""
    means = values.mean(axis=0)
    if not np.isnan(means).any():
        return values - means
    known = ~np.isnan(values)
    means = np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    return np.where(known, values - means, 0)
