"""Kruskal-Wallis H on midranks, without the tie correction. For two classes it orders genes as the rank-sum test does.

A class's sum is kept as the sum of sign(a - b) over its samples a and all samples b. That is twice its centred rank
sum, and a whole number, so sums can be updated exactly and equal ones give equal scores.
"""

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import fill, integers, vector
from predictor.fitting.expression import RISES, SAMPLE, Filled
from predictor.fitting.jit import U, kernel, kernel_keeping_gil
from predictor.fitting.training import Members, Training

# Beyond these, a fresh scan is quicker than updating the sums of all samples, or the table for it is too large.
_MOST_REMOVALS = 4
_MOST_CLASSES = 8


def score(training: Training) -> Floats:
    expression = training.expression
    y = training.y
    members = training.members
    n_classes = len(members.sizes)
    n_kept = len(members.samples)
    can_update = members.n == n_kept < len(y) <= n_kept + _MOST_REMOVALS and n_classes <= _MOST_CLASSES
    if isinstance(expression, Filled) or not can_update:
        return _statistic(_scan(expression.order(), y, training.counts, n_classes), members)
    known = expression.rank_sums
    if known is None or known[0] is not y:
        order = expression.order()
        known = expression.rank_sums = y, _scan(order, y, np.ones_like(y), n_classes), _signs(order, y, n_classes)
    return _statistic(_remove(known[1], known[2], expression.values, y, training.counts), members)


@kernel
def _scan(order: Array, y: Ints, counts: Ints, n_classes: int) -> Array:
    """Classes x genes sums, from each gene's sorted order."""
    n_genes, n_samples = order.shape
    sums = np.zeros((n_classes, n_genes), np.int32)
    below = integers(n_samples)
    own = integers(n_samples)
    for gene in range(n_genes):
        # Going up gives each sample the weight below its value, and going down the weight above it.
        passed = lower = 0
        for place in range(n_samples):
            entry = order[gene, place]
            lower = passed if entry >= RISES else lower
            below[place] = lower
            own[place] = counts[entry & SAMPLE]
            passed += own[place]
        passed = higher = 0
        for place in range(n_samples - 1, -1, -1):
            entry = order[gene, place]
            sums[U(y[entry & SAMPLE]), gene] += own[place] * (below[place] - higher)
            passed += own[place]
            higher = passed if entry >= RISES else higher
    return sums


@kernel
def _signs(order: Array, y: Ints, n_classes: int) -> Array:
    """Samples x classes x genes: how many of the class lie above the sample, less how many lie below it."""
    n_genes, n_samples = order.shape
    signs = np.zeros((n_samples, n_classes, n_genes), np.int16)
    lead = integers(n_classes)
    for gene in range(n_genes):
        fill(lead, 0)
        for label in y:
            lead[label] += 1
        start = 0
        for end in range(1, n_samples + 1):
            if end < n_samples and order[gene, end] < RISES:
                continue
            for entry in order[gene, start:end]:  # equal values are no longer above, and not yet below
                lead[y[entry & SAMPLE]] -= 1
            for entry in order[gene, start:end]:
                for label in range(n_classes):
                    signs[entry & SAMPLE, label, gene] = lead[label]
            for entry in order[gene, start:end]:
                lead[y[entry & SAMPLE]] -= 1
            start = end
    return signs


@kernel_keeping_gil
def _remove(all_sums: Array, signs: Array, values: Floats, y: Ints, counts: Ints) -> Array:
    """The sums without the samples whose count is 0."""
    sums = all_sums.copy()
    for removed in range(len(y)):
        if counts[removed]:
            continue
        own = sums[y[removed]]
        for label in range(len(sums)):  # it leaves every class's sum as b, and its own class's as a
            for gene in range(len(own)):
                sums[label, gene] -= signs[removed, label, gene]
            for gene in range(len(own)):
                own[gene] += signs[removed, label, gene]
        for other in range(len(y)):  # a pair of removed samples has now left twice
            for gene in range(0 if counts[other] or other == removed else len(own)):
                a = values[removed, gene]
                b = values[other, gene]
                own[gene] += np.int32(a > b) - np.int32(a < b)
    return sums


@kernel_keeping_gil
def _statistic(sums: Array, members: Members) -> Floats:
    scores = vector(sums.shape[1])
    for label in range(len(sums)):
        factor = 3 / (members.n * (members.n + 1) * members.sizes[label])
        for gene in range(len(scores)):
            scores[gene] += factor * float(sums[label, gene]) ** 2
    return scores
