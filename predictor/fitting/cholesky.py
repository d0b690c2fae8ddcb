"""The inverse of a Cholesky factor, in single precision. NumPy has no triangular inverse, and SciPy loads slowly."""

import numpy as np

from predictor.arrays import Array
from predictor.fitting.algebra import matrix, padded
from predictor.fitting.jit import kernel
from predictor.fitting.lanes import WIDTH, load, multiply_add, spread, store

_LARGEST_AT_ONCE = 96  # above this, matrix products are quicker than the kernel


def inverse_factor(products: Array, ridge: float) -> Array:
    """The lower triangular F for which F.T @ F is the inverse of products + ridge * I."""
    if len(products) <= _LARGEST_AT_ONCE:
        return _eliminate(np.ascontiguousarray(products), ridge)
    half = len(products) // 2
    first = inverse_factor(products[:half, :half], ridge)
    below = products[half:, :half] @ first.T
    second = inverse_factor(products[half:, half:] - below @ below.T, ridge)
    factor = np.zeros_like(products)
    factor[:half, :half] = first
    factor[half:, half:] = second
    factor[half:, :half] = -second @ (below @ first)
    return factor


@kernel
def _eliminate(products: Array, ridge: float) -> Array:
    """The row operations that turn the matrix into its upper Cholesky factor turn the identity into F."""
    size = len(products)
    upper = matrix(size, padded(size))
    lower = matrix(size, padded(size))
    factor = np.zeros((size, size), np.float32)
    for row in range(size):
        for column in range(size):
            upper[row, column] = products[row, column]
        upper[row, row] += ridge
        lower[row, row] = 1.0
        for start in range(row // WIDTH * WIDTH, size, WIDTH):
            lanes = load(upper, (row, start))
            for earlier in range(row):
                lanes = multiply_add(spread(-upper[earlier, row]), load(upper, (earlier, start)), lanes)
            store(upper, (row, start), lanes)
        scale = spread(1 / np.sqrt(upper[row, row]))
        for start in range(row // WIDTH * WIDTH, size, WIDTH):
            store(upper, (row, start), scale * load(upper, (row, start)))
        for start in range(0, row + 1, WIDTH):
            lanes = load(lower, (row, start))
            for earlier in range(start, row):
                lanes = multiply_add(spread(-upper[earlier, row]), load(lower, (earlier, start)), lanes)
            store(lower, (row, start), scale * lanes)
        for column in range(row + 1):
            factor[row, column] = lower[row, column]
    return factor
