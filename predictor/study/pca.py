"""Principal components, for a first look at a study."""

import numpy as np

from predictor.arrays import Floats
from predictor.columnwise import centred, varying_genes

_MOST_VALUES = 20_000_000
_DIRECTIONS = 30
_ROUNDS = 8


def principal_components(values: Floats) -> tuple[Floats, tuple[float, float]]:
    """Samples x 2 coordinates and the two shares of variance, from transformed values that may have gaps."""
    matrix = centred(values[:, varying_genes(values, _MOST_VALUES // len(values))])
    coordinates, total = np.zeros((len(values), 2)), float(np.vdot(matrix, matrix))
    if not total:
        return coordinates, (0.0, 0.0)
    basis = np.eye(len(matrix)) if len(matrix) <= 1000 else _leading_space(matrix)
    projected = matrix if len(matrix) <= 1000 else basis.T @ matrix
    variances, vectors = np.linalg.eigh(projected @ projected.T)
    leading = basis @ vectors[:, :-3:-1] * np.sqrt(np.maximum(variances[:-3:-1], 0))
    # The sign of a component is arbitrary: fix it, so that the plot is the same on every machine.
    leading *= np.sign(leading[np.abs(leading).argmax(axis=0), np.arange(leading.shape[1])])
    coordinates[:, : leading.shape[1]] = leading
    first, second = (coordinates**2).sum(axis=0) / total
    return coordinates, (float(first), float(second))


def _leading_space(matrix: Floats) -> Floats:
    """Subspace iteration (Halko, Martinsson and Tropp 2011), for studies too large to decompose in full."""
    basis = np.random.default_rng(0).normal(size=(len(matrix), _DIRECTIONS))
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis)).Q
    return basis
