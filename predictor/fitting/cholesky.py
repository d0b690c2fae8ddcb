"""The inverse of a Cholesky factor, in single precision. NumPy has no triangular inverse, and SciPy loads slowly."""

import numpy as np

from predictor.arrays import Array
from predictor.fitting.algebra import add_strip, padded, single_matrix
from predictor.fitting.jit import Signed, arrayless_helper, helper
from predictor.fitting.lanes import WIDTH

_BLOCK = 20  # rows that take all earlier blocks' operations in one product


@helper
def inverse_factor(products: Array, size: int, ridge: float) -> Array:
    """The lower triangular F, padded, for which F.T @ F is the inverse of products[:size, :size] + ridge * I.

    The row operations that turn the matrix into its upper Cholesky factor turn the identity into F. Until its turn, a
    row of either holds what the earlier rows will take from it.
    """
    upper = single_matrix(size, padded(size))
    lower = single_matrix(size, padded(size))
    for top in range(0, size, _BLOCK):
        end = min(top + _BLOCK, size)
        _gather_operations(upper, lower, top, end, Signed(0))
        for row in range(top, end):
            _gather_operations(upper, lower, row, row + 1, top)
            scale = np.float32(1 / np.sqrt(products[row, row] + ridge - upper[row, row]))
            given, own = products[row, row:size], upper[row, row:size]
            for column in range(len(own)):
                own[column] = scale * (given[column] - own[column])
            for column in range(row):
                lower[row, column] *= -scale
            lower[row, row] = scale
    return lower


@arrayless_helper
def _gather_operations(upper: Array, lower: Array, top: int, end: int, first: int) -> None:
    """For the rows from `top` to `end`, those of the rows from `first` to `top`."""
    multipliers = upper.T[top:end]
    for column in range(top // WIDTH * WIDTH, len(upper), WIDTH):
        add_strip(upper[top:end], multipliers, upper, first, top, column)
    for column in range(0, top, WIDTH):
        add_strip(lower[top:end], multipliers, lower, max(first, column), top, column)
