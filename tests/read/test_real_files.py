"""Real files, against readings made with pandas and R."""

import csv
import json

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.options import Options
from predictor.read import read_table
from predictor.study import describe
from tests.helpers import reference_set, shared


def test_every_real_file_is_read_as_the_reference_says(subtests):
    with shared("reference/formats.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) >= 19
    for row in rows:
        if row["n_samples"] == "refused":
            continue
        with subtests.test(row["file"]):
            labels = shared(f"formats/{row['labels_file']}") if row["labels_file"] else None
            table = read_table(shared(f"formats/{row['file']}"), labels, class_column=row["class_column"])
            summary = describe(table, Options(class_column=row["class_column"])).to_dict()
            for key in ("n_samples", "n_genes", "n_missing"):
                assert summary[key] == int(row[key])
            assert summary["value_sum"] == pytest.approx(float(row["value_sum"]), rel=1e-8, abs=1e-5)
            assert summary["classes"] == json.loads(row["classes"] or "{}")


def test_an_empty_series_matrix_points_to_the_supplementary_files():
    with pytest.raises(InputError, match=r"12 samples, but its table is empty.*supplementary"):
        read_table(shared("formats/GSE99709_series_matrix.txt.gz"))


def test_samples_in_rows_are_known_by_a_patient_id_beside_a_column_of_classes():
    summary = describe(read_table(shared("formats/metaboanalyst_human_cachexia.csv")))
    assert summary.classes == {"cachexic": 47, "control": 30}


def test_cls_with_text_labels(tmp_path):
    (tmp_path / "data").write_text("g" + "\t1.5" * 48)
    table = read_table(tmp_path / "data", shared("formats/gsea_Leukemia_textlabels.cls"))
    assert table.columns["class"] == ("ALL",) * 24 + ("AML",) * 24


@pytest.mark.parametrize("name", ["colon", "golub_train", "rnaseq_cervical_mirna"])
def test_values_equal_pythons_own_parsing(name):
    dataset, expected = describe(read_table(shared(f"data/{name}.tsv.gz"))).dataset, reference_set(name)
    assert (dataset.genes, dataset.samples, dataset.labels) == (expected.genes, expected.samples, expected.labels)
    np.testing.assert_array_equal(dataset.values, expected.values)
