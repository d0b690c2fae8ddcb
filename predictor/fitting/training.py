"""The training part of a split, and what it says about every gene."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import integers, matrix, pooled_variance, vector
from predictor.fitting.expression import Expression, Filled
from predictor.fitting.jit import U, arrayless_helper, inlined, kernel, kernel_keeping_gil
from predictor.fitting.readings import Readings

_TILE = 512  # genes whose running sums stay in the first-level cache


class Members(NamedTuple):
    """The distinct training samples, in class order."""

    samples: Ints  # rows of the matrix
    y: Ints
    counts: Floats  # how often each was drawn
    starts: Ints  # class k is samples[starts[k]:starts[k + 1]]
    sizes: Floats  # per class, duplicates counted
    weights: Floats  # per class: 1, or what makes the classes weigh the same
    priors: Floats  # per class: its share of the weight
    n: float


class Moments(NamedTuple):
    """Per gene. A constant gene has a variance of exactly 0, and an F-ratio of -inf."""

    class_means: Floats  # classes x genes
    squares: Floats  # classes x genes, about the class mean
    means: Floats
    variances: Floats  # pooled
    f_ratios: Floats


class Settings(NamedTuple):
    n_classes: int
    balanced: bool  # whether classifiers weigh the classes equally
    seed: int


class Training:
    """A training part, given as how often each sample was drawn. Nothing here reads a sample whose count is 0."""

    def __init__(
        self,
        expression: Expression,
        y: Ints,
        counts: Ints,
        settings: Settings,
        tick: Callable[[], object] | None = None,
        readings: Readings | None = None,
    ) -> None:
        self.expression = Filled(expression, counts) if expression.has_gaps else expression
        self.y = y
        self.counts = counts
        self.settings = settings
        self.readings = readings
        self.calls_only = False  # set if only the highest score will be read, so a solver may stop once that is clear
        self.tick = tick or (lambda: None)  # called between steps, so that a cancelled search stops soon
        self.members: Members = _members(y, counts, settings.n_classes, settings.balanced)
        self.moments: Moments = moments(self.expression.values, self.members, self.members.samples)
        self._learnt: dict[Any, Any] = {}

    def learn[T](self, step: Callable[..., T], *arguments: Hashable) -> T:
        """`step(self, *arguments)`, for a step that several candidates need, computed once."""
        key = step, arguments
        if key not in self._learnt:
            self._learnt[key] = step(self, *arguments)
        return self._learnt[key]


@kernel_keeping_gil
def _members(y: Ints, counts: Ints, n_classes: int, balanced: bool) -> Members:
    starts = integers(n_classes + 1)
    sizes = vector(n_classes)
    weights = vector(n_classes)
    priors = vector(n_classes)
    samples = integers(len(y))
    classes = integers(len(y))
    drawn = vector(len(y))
    size = 0
    n = 0.0
    for label in range(n_classes):
        for sample in range(len(y)):
            if counts[sample] and y[sample] == label:
                samples[size] = sample
                classes[size] = label
                drawn[size] = counts[sample]
                sizes[label] += counts[sample]
                size += 1
        starts[label + 1] = size
        n += sizes[label]
    for label in range(n_classes):
        weights[label] = n / (n_classes * sizes[label]) if balanced else 1.0
        priors[label] = 1 / n_classes if balanced else sizes[label] / n
    return Members(samples[:size], classes[:size], drawn[:size], starts, sizes, weights, priors, n)


@kernel
def moments(values: Floats, members: Members, rows: Ints) -> Moments:
    """Sum the members' rows afresh.

    Taking the held-out rows off totals would be quicker, but would leave their rounding residue behind to break ties.
    """
    n_classes = len(members.sizes)
    n_genes = values.shape[1]
    result = Moments(
        matrix(n_classes, n_genes), matrix(n_classes, n_genes), vector(n_genes), vector(n_genes), vector(n_genes)
    )
    for start in range(0, n_genes, _TILE):
        genes = U(start), U(min(start + _TILE, n_genes))
        for label in range(n_classes):
            _class_moments(values, members, rows, label, genes, result)
        _pool(members, genes, result)
    return result


@inlined
def _row(values: Floats, members: Members, rows: Ints, member: int, end: int) -> tuple[Floats, float]:
    return values[rows[min(member, end - 1)]], members.counts[member] if member < end else 0.0


@arrayless_helper
def _class_moments(values: Floats, members: Members, rows: Ints, label: int, genes: Any, out: Moments) -> None:
    """Sums are taken about the class's first sample, so they do not cancel, and are exactly 0 for a constant gene."""
    first = members.starts[label]
    end = members.starts[label + 1]
    origin = values[rows[first]]
    sums = out.class_means[label]
    squares = out.squares[label]
    for member in range(first + 1, end, 4):
        row_a, count_a = _row(values, members, rows, member, end)
        row_b, count_b = _row(values, members, rows, member + 1, end)
        row_c, count_c = _row(values, members, rows, member + 2, end)
        row_d, count_d = _row(values, members, rows, member + 3, end)
        for gene in range(genes[0], genes[1]):
            zero = origin[gene]
            a, b, c, d = row_a[gene] - zero, row_b[gene] - zero, row_c[gene] - zero, row_d[gene] - zero
            sums[gene] += count_a * a + count_b * b + count_c * c + count_d * d
            squares[gene] += count_a * a * a + count_b * b * b + count_c * c * c + count_d * d * d
    share = 1 / members.sizes[label]
    for gene in range(genes[0], genes[1]):
        shift = sums[gene] * share
        squares[gene] = max(squares[gene] - sums[gene] * shift, 0.0)
        sums[gene] = origin[gene] + shift


@arrayless_helper
def _pool(members: Members, genes: Any, out: Moments) -> None:
    n_classes = len(members.sizes)
    class_means = out.class_means
    means = out.means
    within = out.variances
    between = out.f_ratios
    for gene in range(genes[0], genes[1]):
        means[gene] = class_means[0, gene]
    for label in range(1, n_classes):
        share = members.sizes[label] / members.n
        for gene in range(genes[0], genes[1]):
            means[gene] += share * (class_means[label, gene] - class_means[0, gene])
    for label in range(n_classes):
        size = members.sizes[label]
        for gene in range(genes[0], genes[1]):
            within[gene] += out.squares[label, gene]
            between[gene] += size * (class_means[label, gene] - means[gene]) ** 2
    degrees = max(members.n - n_classes, 1)
    for gene in range(genes[0], genes[1]):
        variance = pooled_variance(within[gene], between[gene], members.n, n_classes)
        out.f_ratios[gene] = between[gene] / (degrees * variance) if variance > 0 else -np.inf
        out.variances[gene] = variance
