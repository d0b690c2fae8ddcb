"""From a ranker's scores to a list of genes."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import integers, vector
from predictor.fitting.jit import U, arrayless_helper, helper, inlined, kernel
from predictor.fitting.training import Training

_NO_DIRECTION = 1e-20  # an F-ratio this small means equal class means, but for rounding
_ZERO = 1e-12  # likewise for any score


def direction_ratios(training: Training, direction: str, positive: int) -> Floats:
    """The F-ratios, with -inf for the genes that a direction rules out."""
    ratios = training.moments.f_ratios
    means = training.moments.class_means
    if direction == "all":
        return ratios
    higher = means[positive] > means[1 - positive]
    return np.where((higher == (direction == "up")) & (ratios > _NO_DIRECTION), ratios, -np.inf)


@inlined
def _rounded(score: float) -> float:
    """To 33 bits (Veltkamp's split), so that scores that are equal on paper tie, whatever their rounding errors."""
    if score < _ZERO:
        return 0.0
    scaled = score * (2.0**20 + 1)
    return scaled - (scaled - score)


@arrayless_helper
def _nth_largest(values: Floats, n: int) -> float:
    """Quickselect, from 0, without branches on the values. It reorders them."""
    start = 0
    end = len(values)
    while True:
        pivot = values[(start + end) // 2]
        above = _move_forward(values, start, end, pivot)
        if n < above:
            end = above
            continue
        start = _move_forward(values, above, end, np.nextafter(pivot, -np.inf)) if pivot > -np.inf else end
        if n < start:
            return pivot


@inlined
def _move_forward(values: Floats, start: int, end: int, bound: float) -> int:
    for place in range(U(start), U(end)):
        value = values[place]
        values[place] = values[U(start)]
        values[U(start)] = value
        start += value > bound
    return start


@helper
def _lower_bound(scores: Floats, ratios: Floats, count: int) -> float:
    """A score that `count` usable genes reach, and few more do: the count-th largest among the maxima of blocks."""
    maxima = vector(min(4 * count, len(scores)))
    for start in range(0, len(scores), len(maxima)):
        block = scores[start : start + len(maxima)]
        usable = ratios[start : start + len(maxima)]
        for place in range(len(block)):
            maxima[place] = max(maxima[place], block[place] if usable[place] >= 0 else 0.0)
    return _nth_largest(maxima, min(count, len(maxima)) - 1) * (1 - 1e-9) - _ZERO


@helper
def _sorted_places(first: Floats, second: Floats, size: int) -> Ints:
    """A stable merge sort, falling by the first key and then by the second."""
    places = integers(size)
    merged = integers(size)
    for place in range(size):
        places[place] = place
    width = 1
    while width < size:
        for start in range(0, size, 2 * width):
            left = start
            middle = min(start + width, size)
            right = middle
            end = min(start + 2 * width, size)
            for out in range(start, end):
                a = places[min(left, size - 1)]
                b = places[min(right, size - 1)]
                ahead = (first[b] > first[a]) | ((first[b] == first[a]) & (second[b] > second[a]))
                take_right = (left == middle) | ((right < end) & ahead)
                merged[out] = b if take_right else a
                right += take_right
                left += not take_right
        places, merged = merged, places
        width *= 2
    return places


@kernel
def top_genes(scores: Floats, ratios: Floats, count: int) -> Ints:
    """The best `count` genes whose F-ratio is not -inf. Ties go to the higher F-ratio, then to the earlier gene."""
    bound = _lower_bound(scores, ratios, count)
    shortlist = np.empty(len(scores), np.int64)
    size = 0
    for gene in range(len(scores)):
        if scores[gene] >= bound and ratios[gene] >= 0:
            shortlist[size] = gene
            size += 1
    first = vector(size)
    second = vector(size)
    for place in range(size):
        first[place] = _rounded(scores[shortlist[place]])
        second[place] = _rounded(ratios[shortlist[place]])
    genes = _sorted_places(first, second, size)[:count]
    for place in range(len(genes)):
        genes[place] = shortlist[genes[place]]
    return genes
