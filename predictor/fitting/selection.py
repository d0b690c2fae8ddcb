"""From a ranker's scores to a list of genes."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import vector
from predictor.fitting.jit import helper, inlined, kernel
from predictor.fitting.ordering import falling, nth_largest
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


@helper
def _lower_bound(scores: Floats, ratios: Floats, count: int) -> float:
    """A score that `count` usable genes reach, and few more do: the count-th largest among the maxima of blocks."""
    maxima = vector(min(4 * count, len(scores)))
    for start in range(0, len(scores), len(maxima)):
        block = scores[start : start + len(maxima)]
        usable = ratios[start : start + len(maxima)]
        for place in range(len(block)):
            maxima[place] = max(maxima[place], block[place] if usable[place] >= 0 else 0.0)
    return nth_largest(maxima, min(count, len(maxima)) - 1) * (1 - 1e-9) - _ZERO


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
    genes = shortlist[:size]
    keys = _sort(genes, scores)
    start = 0
    while start < min(count, size):
        end = start + 1
        while end < size and keys[end] == keys[start]:
            end += 1
        if end > start + 1:
            _sort(genes[start:end], ratios)
        start = end
    return genes[:count].copy()


@helper
def _sort(genes: Ints, scores: Floats) -> Floats:
    """In place, falling. Returns their rounded scores."""
    keys = vector(len(genes))
    for place, gene in enumerate(genes):
        keys[place] = _rounded(scores[gene])
    order = falling(keys)
    for place in range(len(genes)):
        order[place] = genes[order[place]]
    for place, gene in enumerate(order):
        genes[place] = gene
        keys[place] = _rounded(scores[gene])
    return keys
