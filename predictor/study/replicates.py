"""Samples that are identical, or far closer to each other than any other pair."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.columnwise import centred, varying_genes
from predictor.data_types import choose_transform
from predictor.transforms import apply_transform

Pair = tuple[int, int]

MOST_GENES = 3000
_FEWEST_GENES = 10  # with fewer, unrelated samples can be close by chance
_MANY_GENES = 50  # below this, it matters that genes go together
_LARGEST_SET = 20
_GAP = 2.0  # how many times farther apart the closest other pair must be
_CHANCE = 1e-5


def replicate_pairs(values: Floats, labels: Sequence[str], points: Floats | None = None) -> list[Pair]:
    """Pairs of samples that link each set of replicates. `points` are the transformed and centred values, if known."""
    sketch = values[:, varying_genes(values, MOST_GENES)]
    identical = [pair for pair in _identical_pairs(values) if _is_distinctive(sketch, pair[0])]
    if sketch.shape[1] < _FEWEST_GENES or len(values) < 3:
        return identical
    if points is None:
        points = centred(apply_transform(choose_transform(sketch), sketch))
    pairs, lengths = _closest_pairs(points)
    # In d dimensions, a pair is r times closer than the next with a chance of about r ** -d.
    gap = max(_GAP, _CHANCE ** (-1 / _dimensions(points)))
    for cut in np.flatnonzero(lengths[1:] > gap * lengths[:-1])[::-1] + 1:
        close = [(one, other) for one, other in pairs[:cut].tolist()]
        if _is_distinctive(sketch, close[-1][0]) and _are_small_sets(connect(len(values), close), labels):
            return close + identical
    return identical


def _identical_pairs(values: Floats) -> list[Pair]:
    firsts: dict[bytes, int] = {}
    pairs = [(firsts.setdefault(hashlib.sha256(row.tobytes()).digest(), at), at) for at, row in enumerate(values)]
    return [(first, other) for first, other in pairs if first != other]


def _is_distinctive(sketch: Floats, sample: int) -> bool:
    """Whether a sample's values are too rare for another to have them by chance, as scores or genotypes can."""
    shares = (sketch == sketch[sample]).mean(axis=0)
    return bool(np.log(shares[shares > 0]).sum() + 2 * np.log(len(sketch)) < np.log(_CHANCE))


def _closest_pairs(points: Floats) -> tuple[Ints, Floats]:
    """Each sample with each of its nearest others, closest pairs first, and their distances."""
    squares = np.einsum("ij,ij->i", points, points)
    n_nearest = min(_LARGEST_SET, len(points) - 1)
    nearest = np.empty((len(points), n_nearest), np.int64)
    distances = np.empty(nearest.shape)
    for sample, products in enumerate(points @ points.T):
        to_all = squares + squares[sample] - 2 * products
        to_all[sample] = np.inf
        nearest[sample] = np.argpartition(to_all, n_nearest - 1)[:n_nearest]
        distances[sample] = to_all[nearest[sample]]
    order = np.argsort(distances, axis=None, kind="stable")
    pairs = np.column_stack([order // n_nearest, nearest.flat[order]])
    # What is left of a distance of zero is rounding.
    return pairs, np.sqrt(np.maximum(distances.flat[order], 1e-12 * squares.mean()))


def _dimensions(points: Floats) -> float:
    """The number of genes, or with few, how many independent ones they are worth (the participation ratio)."""
    if points.shape[1] >= _MANY_GENES:
        return points.shape[1]
    covariance = points.T @ points
    return max(float(np.trace(covariance) ** 2 / (np.vdot(covariance, covariance) or 1)), 1)


def _are_small_sets(sets: Ints, labels: Sequence[str]) -> bool:
    """A tight class, subtype or batch is structure to be learnt, and not a set of replicates."""
    sets_per_class = Counter(label for label, _ in set(zip(labels, sets.tolist(), strict=True)))
    has_whole_class = any(sets_per_class[label] == 1 < size for label, size in Counter(labels).items())
    return int(np.bincount(sets).max()) <= max(3, min(len(sets) / 5, _LARGEST_SET)) and not has_whole_class


def connect(size: int, pairs: Iterable[Pair]) -> Ints:
    """For each sample, the first sample that the pairs link it to."""
    firsts = np.arange(size)
    for one, other in pairs:
        if firsts[one] != firsts[other]:
            low, high = sorted((firsts[one], firsts[other]))
            firsts[firsts == high] = low
    return firsts
