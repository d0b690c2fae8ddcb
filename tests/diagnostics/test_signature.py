import numpy as np
import pytest
from scipy import stats

from predictor.diagnostics import signature
from predictor.diagnostics.signature import effects, stand_ins, usable_genes
from tests.helpers import synthetic


def cohens_d(inside, outside):
    inside, outside = inside[~np.isnan(inside)], outside[~np.isnan(outside)]
    return stats.ttest_ind(inside, outside).statistic * np.sqrt(1 / len(inside) + 1 / len(outside))


@pytest.mark.parametrize("sizes", [(8, 12), (6, 7, 8)])
def test_effect_sizes_match_scipy_with_gaps(sizes):
    data = synthetic(sizes, 30)
    values = np.where(np.random.default_rng(1).random(data.values.shape) < 0.1, np.nan, data.values + 1000)
    for gene, (marked, difference, size) in zip(values.T, zip(*effects(values, data.y), strict=True), strict=True):
        expected = [cohens_d(gene[data.y == k], gene[data.y != k]) for k in range(len(sizes))]
        assert marked == np.argmax(expected if len(sizes) == 2 else np.abs(expected))
        assert size == pytest.approx(expected[marked])
        assert difference == pytest.approx(np.nanmean(gene[data.y == marked]) - np.nanmean(gene[data.y != marked]))


def test_genes_with_no_spread_or_no_values_in_a_class():
    values = np.array([[0, 5, np.nan], [0, 5, np.nan], [3, 5, 1], [3, 5, 2]])
    assert effects(values, np.array([0, 0, 1, 1])).size.tolist() == [np.inf, 0, 0]


def test_usable_genes_vary_and_are_mostly_known():
    values = np.array([[1, 1, 1, np.nan], [2, 1, 2, np.nan], [3, 1, np.nan, np.nan], [4, np.nan, np.nan, np.nan]])
    assert usable_genes(values).tolist() == [0, 2]


@pytest.mark.parametrize("block", [100, 10**6])
def test_stand_ins_are_the_most_correlated_other_genes(monkeypatch, block):
    monkeypatch.setattr(signature, "_BLOCK", block)
    rng = np.random.default_rng(0)
    values = np.tile(rng.normal(size=(30, 8)), 6) + rng.normal(0, 0.5, (30, 48))
    values[:, 0] = rng.normal(size=30)
    correlations = np.corrcoef(values.T)
    found = stand_ins(values, np.arange(8), np.arange(48))
    assert {len(close) for close in found} >= {0, 3}
    for gene, close in enumerate(found):
        expected = [
            other for other in np.argsort(-correlations[gene]) if other != gene and correlations[gene, other] >= 0.8
        ]
        assert close == [(other, pytest.approx(correlations[gene, other], abs=1e-5)) for other in expected[:3]]
