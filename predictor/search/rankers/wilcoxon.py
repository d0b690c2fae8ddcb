"""Kruskal-Wallis H on midranks, without the tie correction. For two classes it orders genes as the rank-sum test does.

A class's sum is kept as the sum of sign(a - b) over its samples a and all samples b. That is twice its centred rank
sum, and a whole number, so sums can be updated exactly and equal ones give equal scores.
"""

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.search.algebra import fill, integers, vector
from predictor.search.expression import RISES, SAMPLE, Filled
from predictor.search.jit import kernel, tight
from predictor.search.training import Members, Training

_MOST_REMOVALS = 16  # beyond this, a fresh scan is quicker than updating the sums of all samples


def score(training: Training) -> Floats:
    expression, y, members = training.expression, training.y, training.members
    n_classes, n_kept = len(members.sizes), len(members.samples)
    if isinstance(expression, Filled) or members.n != n_kept or len(y) - n_kept > _MOST_REMOVALS:
        return _statistic(_scan(expression.order(), y, training.counts, n_classes), members)
    known = expression.rank_sums
    if known is None or known[0] is not y:
        known = expression.rank_sums = y, _scan(expression.order(), y, np.ones_like(y), n_classes)
    return _statistic(_remove(known[1], expression.levels(), y, training.counts), members)


@kernel
def _scan(order: Array, y: Ints, counts: Ints, n_classes: int) -> Array:
    """Classes x genes sums, from each gene's sorted order."""
    n_genes, n_samples = order.shape
    sums = np.zeros((n_classes, n_genes), np.int32)
    below, own = integers(n_samples), integers(n_samples)
    for gene in range(n_genes):
        # Going up gives each sample the weight below its value, and going down the weight above it.
        passed = lower = 0
        for place in range(n_samples):
            entry = order[gene, place]
            lower = passed if entry >= RISES else lower
            below[place], own[place] = lower, counts[entry & SAMPLE]
            passed += own[place]
        passed = higher = 0
        for place in range(n_samples - 1, -1, -1):
            entry = order[gene, place]
            sums[np.uint64(y[entry & SAMPLE]), gene] += own[place] * (below[place] - higher)
            passed += own[place]
            higher = passed if entry >= RISES else higher
    return sums


@kernel
def _remove(all_sums: Array, levels: Array, y: Ints, counts: Ints) -> Array:
    """The sums without the samples whose count is 0, taken out one at a time."""
    sums = all_sums.copy()
    signs = np.zeros(sums.shape, np.int16)
    for removed in range(len(y)):
        if counts[removed]:
            continue
        for sample in range(len(y)):
            if counts[sample] or sample > removed:
                _add_signs(signs[y[sample]], levels[sample], levels[removed])
        own = sums[y[removed]]
        for label in range(len(sums)):
            for gene in range(len(own)):
                sums[label, gene] -= signs[label, gene]
            for gene in range(len(own)):
                own[gene] += signs[label, gene]
            fill(signs[label], 0)
    return sums


@tight
def _add_signs(signs: Array, left: Array, right: Array) -> None:
    for gene in range(len(signs)):
        signs[gene] += np.int16(left[gene] > right[gene]) - np.int16(left[gene] < right[gene])


@kernel
def _statistic(sums: Array, members: Members) -> Floats:
    scores = vector(sums.shape[1])
    for label in range(len(sums)):
        factor = 3 / (members.n * (members.n + 1) * members.sizes[label])
        for gene in range(len(scores)):
            scores[gene] += factor * float(sums[label, gene]) ** 2
    return scores
