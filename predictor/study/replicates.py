"""Samples that are identical, or far closer to each other than any other pair."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.columnwise import centred, varying_genes
from predictor.transforms import apply_transform, choose_transform

Pair = tuple[int, int]

_MOST_GENES = 3000
_FEWEST_GENES = 5  # with fewer, unrelated samples can agree by chance
_GAP = 2.0  # how many times farther apart the closest other pair must be
_CHANCE = 1e-5


def replicate_pairs(values: Floats, labels: Sequence[str]) -> list[Pair]:
    """Pairs of samples that link each set of replicates."""
    sketch = values[:, varying_genes(values, _MOST_GENES)]
    if sketch.shape[1] < _FEWEST_GENES:
        return []
    pairs, lengths = _spanning_tree(centred(apply_transform(choose_transform(sketch), sketch)))
    # In d dimensions, a pair is r times closer than the next with a chance of about r ** -d.
    gap = max(_GAP, _CHANCE ** (-1 / sketch.shape[1]))
    for cut in np.flatnonzero(lengths[1:] > gap * lengths[:-1])[::-1] + 1:
        if _are_small_sets(connect(len(values), pairs[:cut]), labels):
            return pairs[:cut] + _identical_pairs(values)
    return _identical_pairs(values)


def _identical_pairs(values: Floats) -> list[Pair]:
    firsts: dict[bytes, int] = {}
    pairs = [(firsts.setdefault(hashlib.sha256(row.tobytes()).digest(), at), at) for at, row in enumerate(values)]
    return [(first, other) for first, other in pairs if first != other]


def _spanning_tree(points: Floats) -> tuple[list[Pair], Floats]:
    """The edges of the minimum spanning tree (Prim), shortest first: the order in which samples join up."""
    products = points @ points.T
    squares = products.diagonal()
    nearest, parent = np.full(len(points), np.inf), np.zeros(len(points), int)
    outside, newest, edges = np.ones(len(points), bool), 0, []
    for _ in range(len(points) - 1):
        outside[newest], nearest[newest] = False, np.inf
        distances = squares + squares[newest] - 2 * products[newest]
        closer = outside & (distances < nearest)
        nearest[closer], parent[closer] = distances[closer], newest
        newest = int(nearest.argmin())
        edges.append((max(nearest[newest], 0), int(parent[newest]), newest))
    edges.sort()
    return [(first, second) for _, first, second in edges], np.sqrt([length for length, _, _ in edges])


def _are_small_sets(sets: Ints, labels: Sequence[str]) -> bool:
    """A tight class, subtype or batch is structure to be learnt, and not a set of replicates."""
    sets_per_class = Counter(label for label, _ in set(zip(labels, sets.tolist(), strict=True)))
    has_whole_class = any(sets_per_class[label] == 1 < size for label, size in Counter(labels).items())
    return np.bincount(sets).max() <= max(3, min(len(sets) / 5, 20)) and not has_whole_class


def connect(size: int, pairs: Iterable[Pair]) -> Ints:
    """For each sample, the first sample that the pairs link it to."""
    firsts = np.arange(size)
    for one, other in pairs:
        low, high = sorted((firsts[one], firsts[other]))
        firsts[firsts == high] = low
    return firsts
