"""Cutting a gene into bins by the minimum description length rule (Fayyad & Irani 1993)."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import fill, integers, matrix, vector
from predictor.fitting.expression import RISES, SAMPLE
from predictor.fitting.jit import Signed, U, arrayless_helper, helper, inlined, kernel
from predictor.fitting.training import Members

_TIE = 1e-9  # bits; entropies closer than this differ only by rounding


class _Work(NamedTuple):
    """One gene's training samples, from low to high. Boundary b lies between places b - 1 and b."""

    samples: Ints
    can_cut: Ints  # per boundary: whether the values on its two sides differ
    is_cut: Ints
    below: Array  # (classes + 1) x boundaries: the samples below it, per class and then in all
    costs: Floats  # per boundary
    n_log_n: Floats


@helper
def _workspace(n_samples: int, members: Members) -> _Work:
    n_log_n = vector(int(members.n) + 1)
    for count in range(1, len(n_log_n)):
        n_log_n[count] = count * np.log2(count)
    size = n_samples + 2
    below = np.zeros((len(members.sizes) + 1, size), np.uint32)
    return _Work(integers(size), integers(size), integers(size), below, vector(size), n_log_n)


@arrayless_helper
def _line_up(order: Array, y: Ints, counts: Ints, work: _Work) -> int:
    size = rises = 0
    for entry in order:
        sample = entry & SAMPLE
        rises |= entry >= RISES
        work.samples[U(size)] = sample
        work.can_cut[U(size)] = rises
        drawn = counts[sample] > 0
        size += drawn
        rises &= not drawn
    n_classes = len(work.below) - 1
    for label in range(n_classes + 1):
        passed = 0
        for place in range(size):
            sample = U(work.samples[place])
            passed += counts[sample] * ((y[sample] == label) | (label == n_classes))
            work.below[label, place + 1] = passed
    return size


@inlined
def _entropy(work: _Work, start: int, end: int) -> tuple[float, int, int]:
    """Between two boundaries: the entropy times the number of samples, that number, and the classes present."""
    n = work.below[-1, end] - work.below[-1, start]
    bits = work.n_log_n[n]
    present = 0
    for label in range(len(work.below) - 1):
        count = work.below[label, end] - work.below[label, start]
        bits -= work.n_log_n[count]
        present += count > 0
    return bits, Signed(n), present


@arrayless_helper
def _best_cut(work: _Work, start: int, end: int) -> int:
    """The boundary with the lowest weighted entropy if the rule accepts it, else 0."""
    bits, n, classes = _entropy(work, start, end)
    if classes < 2:
        return 0
    costs = work.costs
    n_log_n = work.n_log_n
    n_classes = len(work.below) - 1
    inside = range(U(start + 1), U(end))
    for boundary in inside:
        costs[boundary] = 0.0 if work.can_cut[boundary] else np.inf
    for label in range(n_classes + 1):
        below = work.below[label]
        sign = 1.0 if label == n_classes else -1.0
        low = below[start]
        high = below[end]
        for boundary in inside:
            costs[boundary] += sign * (n_log_n[below[boundary] - low] + n_log_n[high - below[boundary]])
    cut = 0
    lowest = np.inf
    for boundary in inside:
        if costs[boundary] < lowest - _TIE:
            cut = Signed(boundary)
            lowest = costs[boundary]
    if not cut:
        return 0
    left_bits, n_left, left_classes = _entropy(work, start, cut)
    right_bits, n_right, right_classes = _entropy(work, cut, end)
    change = classes * bits / n - left_classes * left_bits / n_left - right_classes * right_bits / n_right
    return cut if bits - lowest > np.log2(n - 1) + np.log2(3.0**classes - 2) - change else 0


@arrayless_helper
def _cut_gene(order: Array, y: Ints, counts: Ints, work: _Work) -> float:
    """Mark the gene's cuts in `work.is_cut`, and return the information gain."""
    size = _line_up(order, y, counts, work)
    fill(work.is_cut, 0)
    bits, n, _ = _entropy(work, 0, size)
    start = 0
    end = size
    while start < size:  # split the leftmost open bin until it stays whole, then go on to the next
        cut = _best_cut(work, start, end)
        if cut:
            work.is_cut[cut] = 1
            end = cut
            continue
        bits -= _entropy(work, start, end)[0]
        start = end
        end = end + 1
        while end < size and not work.is_cut[end]:
            end += 1
    return bits / n


@kernel
def information_gains(order: Array, y: Ints, counts: Ints, members: Members) -> Floats:
    work = _workspace(len(y), members)
    gains = vector(len(order))
    for gene in range(len(order)):
        gains[gene] = _cut_gene(order[gene], y, counts, work)
    return gains


@kernel
def cut_points(order: Array, values: Floats, genes: Ints, y: Ints, counts: Ints, members: Members) -> Floats:
    """Genes x cuts, rising. A gene with fewer cuts than the widest has infinity in their place."""
    work = _workspace(len(y), members)
    cuts = matrix(len(genes), len(members.y))
    widest = 0
    for row, gene in enumerate(genes):
        _cut_gene(order[gene], y, counts, work)
        fill(cuts[row], np.inf)
        found = 0
        for boundary in range(1, len(members.y)):
            if work.is_cut[boundary]:
                cuts[row, found] = (values[work.samples[boundary - 1], gene] + values[work.samples[boundary], gene]) / 2
                found += 1
        widest = max(widest, found)
    return cuts[:, :widest]
