import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from predictor.errors import InputError
from predictor.read import Table, read_table

COUNTS = np.array([[1, 0, 3], [4, 5, 0]])


def annotated(matrix=np.asarray):
    obs = pd.DataFrame({"class": pd.Categorical(["x", None]), "age": [30, 41]}, index=["a", "b"])
    var = pd.DataFrame({"ensembl": ["E1", "E2", "E3"]}, index=["g", "h", "i"])
    return anndata.AnnData(matrix(COUNTS / 2), obs, var, layers={"counts": matrix(COUNTS)})


@pytest.fixture
def path(tmp_path):
    annotated(sparse.csr_matrix).write_h5ad(tmp_path / "data")
    return tmp_path / "data"


@pytest.mark.parametrize("matrix", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_a_file_and_an_object_give_the_same_table(tmp_path, matrix):
    annotated(matrix).write_h5ad(tmp_path / "data", compression="gzip")
    for table in (read_table(tmp_path / "data"), Table.from_frame(annotated(matrix))):
        assert (table.samples, table.genes) == (("a", "b"), ("g", "h", "i"))
        assert table.columns == {"class": ("x", ""), "age": ("30", "41")}
        np.testing.assert_array_equal(table.values, COUNTS / 2)
    np.testing.assert_array_equal(Table.from_frame(matrix(COUNTS)).values, COUNTS)


def test_a_layer_and_other_ids_can_be_chosen(path):
    table = read_table(path, value_column="counts", id_column="ensembl", ignore=["a"])
    assert (table.genes, table.values.tolist()) == (("E1", "E2", "E3"), [[4, 5, 0]])
    assert read_table(path, genes=["E2"]).genes == table.genes


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("X", lambda file: file.create_dataset("X", (10**6, 20_000), "f4", chunks=True), "5,000 samples"),
        ("X/data", lambda file: file.create_dataset("X/data", (10**10,), "f4", chunks=True), "once unpacked"),
        ("obs/age", lambda file: file.create_dataset("obs/age", (10**9,), "f4", chunks=True), "once unpacked"),
        ("X/indices", lambda file: file.create_dataset("X/indices", data=[0, 10**6, 0, 1]), "damaged"),
        ("X", lambda file: file.__setitem__("X", h5py.ExternalLink("another", "X")), "links to data elsewhere"),
        ("X", lambda file: file.create_dataset("X", (2, 3), "u1", external=[("another", 0, 6)]), "elsewhere"),
        ("obs", lambda file: None, "HDF5 file .* but no .h5ad"),
    ],
)
def test_a_bad_file_is_refused_before_it_is_loaded(path, name, make, message):
    with h5py.File(path, "a") as file:
        del file[name]
        make(file)
    with pytest.raises(InputError, match=message):
        read_table(path)
