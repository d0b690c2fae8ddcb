import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictor.fitting.features import discretised, learn_cuts
from predictor.fitting.grid import GeneChooser
from predictor.fitting.selection import top_genes
from predictor.methods import RANKERS
from tests.search import twins
from tests.search.studies import KINDS, split, study

CHOOSER = GeneChooser(1, np.empty(0, np.int64))


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("ranker", twins.RANKERS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scheme", ["pair", "bootstrap"])
@pytest.mark.parametrize("sizes", [(9, 11), (8, 9, 10)])
def test_scores_and_order_match_the_twin(ranker, kind, scheme, sizes):
    dataset = study(kind, sizes, shift=2)
    counts = split(dataset.y, scheme)
    training = twins.training_of(dataset.values, dataset.y, counts)
    x, y = dataset.values.repeat(counts, axis=0), dataset.y.repeat(counts)
    x = np.where(np.isnan(x), np.nanmean(x, axis=0), x)
    usable = twins.varies(x)
    scores = RANKERS[ranker].load()(training)
    np.testing.assert_allclose(scores[usable], twins.RANKERS[ranker](x[:, usable], y), rtol=1e-9, atol=1e-12)
    for direction in ("all", "up", "down") if len(sizes) == 2 else ("all",):
        assert (
            CHOOSER.genes(training, ranker, direction, 99).tolist() == twins.ranking(ranker, x, y, direction).tolist()
        )


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-1, 3)), min_size=1, max_size=60), st.integers(1, 12))
def test_top_genes_is_a_plain_sort(pairs, count):
    scores, ratios = np.array(pairs, float).T.copy()
    ratios[ratios < 0] = -np.inf
    expected = sorted(np.flatnonzero(ratios >= 0), key=lambda gene: (-scores[gene], -ratios[gene], gene))
    assert top_genes(scores, ratios, count).tolist() == expected[:count]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2), st.integers(0, 6)), max_size=30))
def test_mdl_cuts_match_the_twin(rows):
    values, y, counts = np.array([(0, 0, 9), (5, 1, 9), (9, 2, 9), *rows]).T.copy()
    training = twins.training_of(values[:, None] * 1.0, y, counts)
    assert learn_cuts(training, np.array([0]))[0].tolist() == twins.mdl_cuts(values.repeat(counts), y.repeat(counts))


def test_a_value_equal_to_a_cut_falls_below_it():
    assert discretised(np.array([[1.0], [1.5], [2.0]]), np.array([[1.5, np.inf]])).ravel().tolist() == [0, 0, 1]


def test_a_large_offset_does_not_cancel():
    dataset = study("normal")
    ratios = [twins.training_of(dataset.values + offset, dataset.y).moments.f_ratios for offset in (0, 1e8)]
    np.testing.assert_allclose(*ratios, atol=1e-6)


def test_t_test_pools_the_variance_for_a_class_of_one_distinct_sample():
    from scipy.stats import ttest_ind

    values, y, counts = study("normal").values[:7], np.array([0, 0, 1, 1, 1, 1, 1]), np.array([2, 0, 1, 1, 1, 1, 1])
    expected = abs(ttest_ind(values[[0, 0]], values[2:]).statistic)
    np.testing.assert_allclose(RANKERS["t-test"].load()(twins.training_of(values, y, counts)), expected)


def test_a_gene_that_is_constant_or_absent_in_the_training_part_is_never_selected():
    values = np.array([[0.1, np.nan, 0.1, 1], [0.1, np.nan, np.nan, 2], [0.1, np.nan, 0.1, 3], [0.1, np.nan, 0.1, 5]])
    training = twins.training_of(
        np.vstack([values, [7, 7, 7, 7]]), np.array([0, 0, 1, 1, 1]), np.array([1, 1, 1, 1, 0])
    )
    for ranker in twins.RANKERS:
        assert CHOOSER.genes(training, ranker, "all", 4).tolist() == [3]
