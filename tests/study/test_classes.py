from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.study import describe
from tests.study.helpers import build, notes, table_of


def test_a_clean_study_has_nothing_to_report():
    summary = describe(table_of("0 1 0 1 0 1"))
    assert (summary.classes, summary.warnings, summary.dataset.groups) == ({"0": 3, "1": 3}, (), None)


def test_a_stray_spelling_joins_its_class_with_a_note():
    dataset = build(table_of("TUMOR tumor tumor Tumor normal normal normal"))
    assert dataset.class_sizes == {"normal": 3, "tumor": 4}
    assert "'TUMOR', 'Tumor' (2 samples) was read as the class 'tumor'" in notes(dataset)


def test_two_common_spellings_need_a_decision():
    table = table_of("AA AA AA AA Aa Aa Aa b b b")
    with pytest.raises(InputError, match="'AA', 'Aa'") as caught:
        build(table)
    assert caught.value.field == "merge_spellings" and describe(table).needs_spelling_choice
    assert build(table, merge_spellings="yes").class_sizes == {"AA": 7, "b": 3}
    assert build(table, merge_spellings="no").class_sizes == {"AA": 4, "Aa": 3, "b": 3}


def test_keeping_two_spellings_apart_still_mends_a_stray_elsewhere():
    assert build(table_of("AA AA AA Aa Aa Aa b b b B"), merge_spellings="no").class_sizes["b"] == 4


def test_unlabelled_and_empty_samples_are_listed_and_left_out():
    table = table_of(["a", "", "a", "NA", "a", "NaN", "b", "null", "b", "b", "b"])
    table.values[10] = np.nan
    dataset = build(table)
    assert dataset.samples == ("s0", "s2", "s4", "s6", "s8", "s9")
    np.testing.assert_array_equal(dataset.values, table.values[[0, 2, 4, 6, 8, 9]])
    assert "no label: 's1', 's3', 's5', 's7'" in notes(dataset) and "no values: 's10'" in notes(dataset)
    assert describe(table).labels[:2] == ("a", None)


@pytest.mark.parametrize(
    ("labels", "options", "message", "field"),
    [
        ("a a a b b", {}, "at least 3 samples, but 'b' has 2", "leave_out"),
        ("a a a a", {}, "only one class, 'a'", "class_column"),
        ("a b c d", {}, "Every sample has a different label", "class_column"),
        ("NA NA", {}, "No sample is left", "class_column"),
        ([f"c{index // 3}" for index in range(153)], {}, "51 classes", "class_column"),
        ("a a a b b b", {"leave_out": "c"}, "no class 'c'", "leave_out"),
        ("a a a b b b", {"leave_out": "b"}, "only one class", "class_column"),
        ("a a a b b b", {"positive": "c"}, "'c' is not one of 'a', 'b'", "positive"),
        ("a a a b b b", {"class_column": "kind"}, "no column called 'kind'.*'class'", "class_column"),
        ("a a a b b b", {"group_column": "kind"}, "no column called 'kind'", "group_column"),
    ],
)
def test_what_cannot_be_trained_on_is_refused_but_still_described(labels, options, message, field):
    with pytest.raises(InputError, match=message) as caught:
        build(table_of(labels), **options)
    assert caught.value.field == field
    assert describe(table_of(labels)).n_genes == 40


def test_fifty_classes_are_allowed():
    assert len(build(table_of([f"c{index // 3}" for index in range(150)])).classes) == 50


def test_a_class_can_be_left_out():
    dataset = build(table_of("a c a a b b b"), leave_out="c")
    assert dataset.class_sizes == {"a": 3, "b": 3} and "1 sample of 'c'" in notes(dataset)


def test_the_class_column_is_picked_only_when_one_can_be_meant():
    base, halves, pairs = table_of("a a a b b b"), tuple("aaabbb"), tuple("fmfmfm")
    ages = tuple(map(str, range(6)))
    assert describe(replace(base, columns={"age": ages, "kind": halves, "batch": pairs})).class_column == "kind"
    assert describe(replace(base, columns={"sex": pairs, "Diagnosis": halves})).class_column == "Diagnosis"
    unclear = replace(base, columns={"sex": pairs, "kind": halves})
    assert (describe(unclear).labels, describe(unclear).class_columns) == (None, ("sex", "kind"))
    with pytest.raises(InputError, match=r"Choose the column.*'sex', 'kind'"):
        build(unclear)
    assert build(unclear, class_column="KIND").labels == halves


def test_a_file_without_labels_is_described_without_a_warning():
    table = replace(table_of("a b"), columns={})
    assert (describe(table).labels, describe(table).classes, describe(table).warnings) == (None, {}, ())
    with pytest.raises(InputError, match="no class labels"):
        build(table)


def test_a_numeric_row_named_as_the_class_is_no_longer_a_gene():
    values = np.array([[0, 0, 0, 1, 1, 1], [1.5, 2, 3, 4, 5, 6]]).T
    dataset = build(
        replace(table_of("a" * 6, values, ["relapse", "g"]), columns={}, samples=tuple("uvwxyz")),
        class_column="relapse",
    )
    assert (dataset.genes, dataset.labels) == (("g",), tuple("000111"))
