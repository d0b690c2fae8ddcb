"""The numerical steps that kernels share, against NumPy."""

import numpy as np
import pytest

from predictor.fitting.cholesky import inverse_factor
from predictor.fitting.jit import kernel
from predictor.fitting.selection import top_genes


@kernel
def factor_of(products, size, ridge):
    return inverse_factor(products, size, ridge)


@pytest.mark.parametrize("size", [1, 15, 16, 20, 21, 97, 330])
def test_inverse_factor_inverts_a_leading_block(size):
    rows = np.random.default_rng(size).normal(size=(size + 3, 2 * size))
    products = (rows @ rows.T).astype(np.float32)
    expected = np.linalg.inv(np.linalg.cholesky(products[:size, :size] + 0.5 * size * np.eye(size)))
    factor = factor_of(products, size, 0.5 * size)
    np.testing.assert_allclose(factor[:, :size], expected, atol=1e-6)
    assert not factor[:, size:].any()


@pytest.mark.parametrize("n_levels", [1, 3, 50, 10**6])
@pytest.mark.parametrize(("n_genes", "count"), [(30, 100), (300, 41), (3000, 2500)])
def test_top_genes_fall_by_score_then_ratio_then_place(n_genes, count, n_levels):
    random = np.random.default_rng(n_genes)
    scores, ratios = random.integers(n_levels, size=(2, n_genes)) / 7
    ratios[::9] = -np.inf
    order = np.lexsort((-ratios, -scores))
    assert top_genes(scores, ratios, count).tolist() == order[ratios[order] >= 0][:count].tolist()
