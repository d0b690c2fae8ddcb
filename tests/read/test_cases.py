"""The small inputs in tests/cases, as far as reading decides their outcome."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from predictor.read import ReadingError, read_table
from predictor.read.cells import is_gap

CASES = Path(__file__).parents[1] / "cases"
SAMPLES = tuple(f"S{number:02}" for number in range(1, 13))
GENES = tuple(f"GN{number}" for number in range(1, 41))
CLASSES = ("tumor", "normal") * 6


def read_case(data, labels="labels.tsv", **options):
    sheet = (CASES / data).with_name(labels or "none")
    return read_table(CASES / data, sheet if sheet.exists() else None, **options)


def plain_values():
    """Most cases hold the same numbers as this plain file."""
    return np.loadtxt(CASES / "r-mangled-gene-ids/data.tsv", skiprows=1, usecols=range(1, 13)).T


@pytest.mark.parametrize("labels", ["labels.tsv", None], ids=["with a sheet", "alone"])
@pytest.mark.parametrize(
    "data",
    [
        "row-numbers-no-corner/data.tsv",
        "text-after-numeric-annotation/data.tsv",
        "text-after-numeric-annotation/data2.tsv",
        "long-format/data.tsv",
        "long-format/data2.tsv",
        "gds-soft/data.soft",
        "olink-wide/data.csv",
    ],
)
def test_an_export_gives_the_plain_matrix(data, labels):
    table = read_case(data, labels)
    assert (table.samples, table.genes) == (SAMPLES, GENES)
    np.testing.assert_array_equal(table.values, plain_values())
    assert not labels or CLASSES in table.columns.values()
    assert json.loads(json.dumps(table.preview)) == table.preview


@pytest.mark.parametrize("labels", ["labels.tsv", None])
def test_call_columns_are_skipped(labels):
    table = read_case("call-columns/data.csv", labels)
    assert (table.samples, table.genes, table.values[:2, 0].tolist()) == (SAMPLES, GENES, [1551, 251])


def test_nanostring_ids_come_from_name_and_its_controls_are_no_genes():
    table = read_case("codeclass-as-gene-id/data.csv")
    assert (table.samples, table.genes) == (SAMPLES, GENES[:34])
    np.testing.assert_array_equal(table.values, plain_values()[:, :34])


def test_a_predictors_ids_pick_their_column():
    trained = read_case("ids-in-second-column/data.tsv").genes
    assert read_case("ids-in-second-column/new.tsv", None).genes == GENES
    assert read_case("ids-in-second-column/new.tsv", None, genes=trained).genes[0] == "ENSG00090000000"


def test_htseq_rows_without_their_prefix_are_no_genes_unless_a_predictor_has_them():
    assert len(read_case("htseq-rows-no-prefix/data.tsv").genes) == 100
    assert read_case("htseq-rows-no-prefix/data.tsv", genes=["GN1", "no_feature"]).genes[-1] == "no_feature"


def test_text_that_begins_late_is_an_annotation():
    table = read_case("late-text-annotation/data.csv.gz", class_column="class")
    assert table.values.shape == (80, 1550)
    assert table.columns["clinical"][-2:] == ("yes", "no")


def test_samples_in_rows_with_no_ids():
    table = read_case("no-sample-id-column/data.csv")
    assert (table.genes, table.columns["_primary call"]) == (GENES, CLASSES)
    np.testing.assert_array_equal(table.values, plain_values())


def test_a_protein_group_keeps_its_long_id():
    table = read_case("long-protein-group-id/data.tsv")
    assert table.values.shape == (12, 40) and len(table.genes[0]) > 1000


def test_barcodes_join_by_their_start():
    table = read_case("tcga-barcode-lengths/data.tsv")
    assert table.columns["class"] == tuple({"01": "tumor", "11": "normal"}[name[13:15]] for name in table.samples)


def test_merged_cells_fill_their_rows():
    patients = read_case("merged-patient-cells/data.tsv", "labels.xlsx").columns["Patient"]
    assert Counter(Counter(patients).values()) == {3: 20}


def test_undetermined_wells_are_gaps_and_are_counted():
    table = read_case("ct-undetermined/data.tsv")
    coded = read_case("ct-999/data.tsv").values
    assert table.n_undetected == 37
    np.testing.assert_array_equal(table.undetected, coded == 999)
    np.testing.assert_array_equal(table.values, np.where(coded == 999, np.nan, coded))


@pytest.mark.parametrize("labels", ["labels.tsv", "labels2.tsv"])
def test_words_for_a_missing_label(labels):
    assert sum(map(is_gap, read_case("not-available-label/data.tsv", labels).columns["class"])) == 4


def test_a_cls_file_that_two_programs_read_differently():
    def sizes(labels, **options):
        return Counter(read_case("cls-first-code-is-1/data.tsv", labels, **options).columns["class"])

    with pytest.raises(ReadingError, match=r"ambiguous.*3 'MUT', 5 'WT'.*5 'MUT', 3 'WT'") as caught:
        sizes("labels.cls")
    assert caught.value.field == "cls_codes"
    assert list(caught.value.preview["choices"]["cls_codes"]) == ["by-number", "by-order"]
    assert sizes("labels.cls", cls_codes="by-number") == {"MUT": 3, "WT": 5}
    assert sizes("labels.cls", cls_codes="by-order") == sizes("labels2.cls") == {"MUT": 5, "WT": 3}


def test_an_old_workbook_with_a_margin_a_merged_title_and_merged_patients():
    table = read_case("old-workbook/data.xls", "data.xls")
    assert (table.genes, table.values[:, 0].tolist()) == (GENES[:8], [1.25, 2, 7])
    assert table.columns == {"patient": ("P1", "P1", "P2"), "class": ("tumor", "normal", "tumor")}
