import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from predictor.read import read_table
from predictor.study import describe
from predictor.study.pca import principal_components
from tests.helpers import matrix_text, synthetic
from tests.study.helpers import build, notes, table_of

LABELS, GENES = "a a a b b b", ["x", "y", "x", "z", "x", "y"]


@pytest.mark.parametrize(("counts", "word"), [(False, "averaged"), (True, "summed")])
def test_repeated_ids_are_merged_as_pandas_would(counts, word):
    random = np.random.default_rng(0)
    values = random.poisson(2, (6, 6)).astype(float) if counts else random.normal(size=(6, 6))
    values[0, 0] = values[1, 1] = values[1, 5] = np.nan
    dataset, grouped = build(table_of(LABELS, values, GENES)), pd.DataFrame(values.T, GENES).groupby(level=0)
    np.testing.assert_allclose(dataset.values.T, grouped.sum(min_count=1) if counts else grouped.mean())
    assert f"2 repeated gene ids were {word}" in notes(dataset)
    assert describe(table_of(LABELS, values, GENES)).value_sum == pytest.approx(np.nansum(values))


@given(st.permutations(range(6)))
def test_the_order_of_rows_changes_no_bit(order):
    table = table_of(LABELS, genes=GENES)
    shuffled = table_of(LABELS, table.values[:, order], [GENES[index] for index in order])
    assert build(shuffled).values.tobytes() == build(table).values.tobytes()
    assert describe(shuffled).to_dict() == describe(table).to_dict()


@pytest.mark.parametrize("gene", ["1-Mar", "2-Sep", "Sep-02", "01-Dec-2020", "2024-03-01", "3/1/2024", "01.03.2024"])
def test_ids_that_became_dates_are_kept_and_flagged(gene):
    dataset = build(table_of(LABELS, genes=[gene, "MARCH1", "SEPT2", "hsa-mir-1", "1-Methyl"]))
    assert gene in dataset.genes and f"look like dates: {gene!r}." in notes(dataset)


@pytest.mark.parametrize("n_samples", [30, 1200])
def test_principal_components_match_scikit_learn(n_samples):
    values = np.random.default_rng(0).normal(size=(n_samples, 50)) * np.r_[5, 3, np.ones(48)]
    coordinates, shares = principal_components(values)
    oracle = PCA(2, svd_solver="full")
    np.testing.assert_allclose(np.abs(coordinates), np.abs(oracle.fit_transform(values)), atol=1e-6)
    np.testing.assert_allclose(shares, oracle.explained_variance_ratio_)


@pytest.mark.parametrize("values", [np.ones((1, 3)), np.ones((4, 3)), np.array([[1, np.nan], [2, np.nan]])])
def test_principal_components_of_next_to_nothing(values):
    coordinates, shares = principal_components(values)
    assert coordinates.shape == (len(values), 2) and np.isfinite([*coordinates.ravel(), *shares]).all()


@pytest.mark.parametrize(("level", "n_genes"), [(0, 41), (4, 40)])
def test_a_row_named_in_words_stays_a_gene_if_it_lies_among_the_genes(tmp_path, level, n_genes):
    row = "\t".join(map(str, ["Cre recombinase", *np.random.default_rng(1).normal(level, size=20)]))
    (tmp_path / "data.tsv").write_text(matrix_text(synthetic(n_genes=40)) + row + "\n")
    assert len(build(read_table(tmp_path / "data.tsv")).genes) == n_genes
