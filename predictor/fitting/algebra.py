"""Small numerical steps that several kernels share."""

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.jit import Signed, U, arrayless_helper, helper, inlined
from predictor.fitting.lanes import WIDTH, are_roomy, load, multiply_add, spread, store, total

VARIANCE_FLOOR = 1e-9  # of a gene's total variance
_DEPTH = 128  # terms of a product per pass, so that a strip of the right factor stays in the first-level cache


@inlined
def padded(count: int) -> int:
    """The next multiple of the lane width."""
    return (count + WIDTH - 1) // WIDTH * WIDTH


@helper
def vector(length: int) -> Floats:
    """Zeros. Kernels make their arrays through these few helpers because each NumPy variant costs compile time."""
    return np.zeros(length)


@helper
def integers(length: int) -> Ints:
    return np.zeros(length, np.int64)


@helper
def matrix(rows: int, columns: int) -> Floats:
    """Zeros that start on a cache line, so that lanes never straddle one more than they must."""
    block = vector(rows * columns + 8)
    start = -(Signed(block.ctypes.data) // 8) % 8
    return block[start : start + rows * columns].reshape((rows, columns))


@helper
def single_matrix(rows: int, columns: int) -> Array:
    """The same in single precision, for padded columns."""
    return matrix(1, rows * columns // 2)[0].view(np.float32).reshape((rows, columns))


@inlined
def fill(array: Array, value: float) -> None:
    for index in range(len(array)):
        array[index] = value


@inlined
def first_largest(array: Array) -> int:
    best = 0
    for index in range(1, len(array)):
        if array[index] > array[best]:
            best = index
    return best


@inlined
def lead_of_largest(counts: Floats) -> float:
    first = second = 0.0
    for count in counts:
        first, second = max(first, count), max(second, min(first, count))
    return first - second


@inlined
def pooled_variance(within: float, between: float, n_samples: float, n_classes: int) -> float:
    """From the sums of squares within and between the classes. It is 0 only for a constant gene."""
    floor = VARIANCE_FLOOR / max(n_samples - 1, 1) * (within + between)
    return max(within * (1 / max(n_samples - n_classes, 1)), floor)


@arrayless_helper
def add_product(out: Floats, left: Floats, right: Floats, first: int, last: int, width: int) -> None:
    """out[:, :width] += left[:, first:last] @ right[first:last, :width], for a padded width.

    Each entry adds its terms one by one, in order. So a product grown in steps equals one made at once, and a row's
    result never depends on the other rows, bit for bit. BLAS promises neither, and is slower at these sizes.
    """
    for start in range(first, last, _DEPTH):
        for column in range(0, width, WIDTH):
            add_strip(out, left, right, start, min(start + _DEPTH, last), column)


@inlined
def add_strip(out: Floats, left: Floats, right: Floats, first: int, last: int, column: int) -> None:
    """The same for the lanes that start at one column."""
    end = len(out) - 1
    # Five rows at once fill the processor's pipelines. If only two fit, the compiler drops the sums that go unstored.
    for a in range(0, len(out), 5 if are_roomy(out) else 2):
        # Past the end, the last row stands in.
        b, c, d, e = min(a + 1, end), min(a + 2, end), min(a + 3, end), min(a + 4, end)
        sum_a, sum_b, sum_c = load(out, (a, column)), load(out, (b, column)), load(out, (c, column))
        sum_d, sum_e = load(out, (d, column)), load(out, (e, column))
        for term in range(U(first), U(last)):
            lanes = load(right, (term, column))
            sum_a = multiply_add(spread(left[a, term]), lanes, sum_a)
            sum_b = multiply_add(spread(left[b, term]), lanes, sum_b)
            sum_c = multiply_add(spread(left[c, term]), lanes, sum_c)
            sum_d = multiply_add(spread(left[d, term]), lanes, sum_d)
            sum_e = multiply_add(spread(left[e, term]), lanes, sum_e)
        store(out, (a, column), sum_a)
        store(out, (b, column), sum_b)
        if are_roomy(out):
            store(out, (c, column), sum_c)
            store(out, (d, column), sum_d)
            store(out, (e, column), sum_e)


@inlined
def dot(left: Floats, right: Floats, size: int) -> float:
    """Of the first `size` entries."""
    whole = size // WIDTH * WIDTH
    result = 0.0
    if whole:
        sums = load(left, 0) * load(right, 0)
        for start in range(WIDTH, whole, WIDTH):
            sums = multiply_add(load(left, start), load(right, start), sums)
        result += total(sums)
    for place in range(U(whole), U(size)):
        result += left[place] * right[place]
    return result


@arrayless_helper
def linear_scores(out: Floats, query: Floats, weights: Floats, intercepts: Floats, size: int) -> None:
    """out = query[:, :size] @ weights[:, :size].T + intercepts."""
    for row in range(len(out)):
        for label in range(len(intercepts)):
            out[row, label] = intercepts[label] + dot(weights[label], query[row], size)


@helper
def to_common_scale(weights: Floats, intercepts: Floats, class_means: Floats, size: int) -> None:
    """Rescale a linear rule so that, at a class's mean, its own score leads the others' by 1 on average."""
    n_classes = len(intercepts)
    scores = matrix(n_classes, n_classes)
    linear_scores(scores, class_means, weights, intercepts, size)
    lead = 0.0
    for label in range(n_classes):
        gaps = 0.0
        for other in range(n_classes):
            gaps += scores[label, label] - scores[label, other]
        lead += abs(gaps) / (n_classes * (n_classes - 1))
    factor = 1 / lead if lead > 1e-12 else 1.0
    for label in range(n_classes):
        intercepts[label] *= factor
        for feature in range(size):
            weights[label, feature] *= factor
