"""The same study reads the same, to the last bit, however it is laid out and saved."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from predictor.read import Table
from predictor.study import describe
from tests.read.layouts import LAYOUTS, WAYS_TO_SAVE, Study, as_text, as_workbook, read, small_study


def summary_of(study):
    table = Table(study.values.T + 0.0, tuple(study.genes), tuple(study.samples), {"class": tuple(study.labels)})
    return describe(table)


def check(folder, study, layout, way):
    matrix, labels = LAYOUTS[layout](study)
    table = read(folder, WAYS_TO_SAVE[way](matrix), labels and WAYS_TO_SAVE[way](labels))
    assert table.genes == tuple(study.genes)
    found = describe(table)
    expected = summary_of(study)
    assert (found.labels, found.dataset.samples) == (expected.labels, expected.dataset.samples)
    assert found.dataset.values.tobytes() == expected.dataset.values.tobytes()


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_saved_in_every_way(tmp_path, layout, way):
    check(tmp_path, small_study(), layout, way)


@st.composite
def studies(draw):
    # The letter q keeps a name from being a number, a gap or a heading with a meaning.
    names = st.text("ab1 ,;'\"-.#é<=$", max_size=5).map(lambda text: f"q{text}q")
    genes = draw(st.lists(names.map("g{}".format), min_size=3, max_size=8, unique=True))
    samples = draw(st.lists(names, min_size=6, max_size=8, unique=True))
    numbers = st.floats(-1e12, 1e12) | st.integers(0, 5000).map(float)
    values = draw(arrays(float, (len(genes), len(samples)), elements=numbers))
    values[-1] += 0.5  # so that no row is a header of numbers, and the decimal mark is certain
    values[0, 0] = 0.25
    if draw(st.booleans()):
        values[draw(st.integers(1, len(genes) - 1)), draw(st.integers(0, len(samples) - 1))] = np.nan
    return Study(genes, samples, [("yes", "no")[index % 2] for index in range(len(samples))], values)


@settings(max_examples=200)
@given(studies(), st.sampled_from(list(LAYOUTS)), st.sampled_from(list(WAYS_TO_SAVE)))
def test_any_study_survives_any_layout(tmp_path_factory, study, layout, way):
    check(tmp_path_factory.getbasetemp(), study, layout, way)


@pytest.mark.parametrize("way", [way for way in WAYS_TO_SAVE if way != "xlsx"])
def test_every_block_gives_the_same_bits(tmp_path, monkeypatch, way):
    monkeypatch.setattr("predictor.read.document._BLOCK_CHARACTERS", 5000)
    random = np.random.default_rng(1)
    values = random.normal(size=(900, 8)) * 10.0 ** random.integers(-20, 20, (900, 8))
    values[random.random(values.shape) < 0.02] = np.nan
    study = small_study()._replace(genes=[f"é {index}" for index in range(900)], values=values)
    check(tmp_path, study, "tags", way)


def test_a_fraction_or_an_accent_may_first_appear_late(tmp_path):
    rows = [["gene", "a", "b"], *([f"g{index}", index, 1] for index in range(60_000)), ["é", 1.5, 2]]
    table = read(tmp_path, as_text(rows, ";", ",").encode("cp1252"))
    assert (table.genes[-1], table.values[0, -1], table.values[0, -2]) == ("é", 1.5, 59_999)


@pytest.mark.parametrize(
    "header", ["gene\t1\t2\t3\t4", "\t9\t2\t7\t4", "9\t2\t7\t4", "x\t01\t2\t7\t4", "x\t11\t12\t13\t14", "x\t9\t2\t7\t4"]
)
def test_samples_may_be_named_by_numbers(tmp_path, header):
    table = read(tmp_path, f"{header}\na\t1.5\t2.5\t3.5\t4.5\nb\t5.5\t6.5\t7.5\t8.5\n")
    assert (table.samples, table.genes) == (tuple(header.split("\t")[-4:]), ("a", "b"))


@pytest.mark.parametrize("top", ["gene\tonly\n", "\tonly\n", "only\n", "#NAME\tonly\n", "Title\ngene\tonly\n"])
def test_one_sample(tmp_path, top):
    table = read(tmp_path, top + "a\t1\nb\t\nc\t3\nd\t4\n")
    assert table.samples == ("only",)
    np.testing.assert_array_equal(table.values, [[1, np.nan, 3, 4]])


def test_a_matrix_with_no_header_says_so(tmp_path):
    table = read(tmp_path, "a\t10\t0\nb\t5\t7\n__ambiguous\t1\t1\n")
    assert (table.samples, table.genes) == (("S1", "S2"), ("a", "b"))
    assert "No header" in table.warnings[0]


def test_start_and_end_are_samples_unless_they_follow_a_chromosome(tmp_path):
    assert read(tmp_path, "gene,start,mid,end\ng,1,2,3\n").samples == ("start", "mid", "end")


def test_columns_lined_up_with_spaces(tmp_path):
    table = read(tmp_path, "       a     b\ng1   1.5   -2\ng22   10  3.25 \n")
    assert (table.samples, table.genes, table.values.tolist()) == (("a", "b"), ("g1", "g22"), [[1.5, 10], [-2, 3.25]])


def test_a_stray_quote_is_just_a_character(tmp_path):
    table = read(tmp_path, '#1.2\n3\t1\nName\tDescription\ts\n"a\t"5 prime\t1\nb"\t3" end\t2\n"c"x\t"x" y\t3\n')
    assert (table.genes, table.values.tolist()) == (('"a', 'b"', '"c"x'), [[1, 2, 3]])


def test_shape_never_turns_a_table(tmp_path):
    text = "id,kind,a,b\n" + "".join(f"r{index},{'xy'[index % 2]},{index}.5,2\n" for index in range(40))
    assert read(tmp_path, text).samples == ("a", "b")
    assert "class column" in read(tmp_path, text).warnings[0]
    assert read(tmp_path, text, class_column="kind").genes == ("a", "b")
    assert read(tmp_path, text, genes=["a", "b"]).genes == ("a", "b")


@pytest.mark.parametrize("text", ["g1,g2,y\n1.5,2,0\n3,4,01\n", "y,g1,g2\n0,1.5,2\n01,3,4\n"])
def test_samples_in_rows_need_no_names_and_keep_numeric_labels_as_text(tmp_path, text):
    table = read(tmp_path, text, class_column="y")
    assert (table.samples, table.columns) == (("S1", "S2"), {"y": ("0", "01")})
    assert table.values.tolist() == [[1.5, 2], [3, 4]]


def test_a_workbook_skips_its_notes_and_margins_and_names_the_sheet_it_chose(tmp_path):
    rows = [[], [None, "gene", "a", "b"], [None, 7157, 1, 2], [None, "g", 3, None]]
    table = read(tmp_path, as_workbook(rows, [("Notes", [["Read me"]])]))
    assert (table.genes, table.samples, table.warnings) == (("7157", "g"), ("a", "b"), ())
    np.testing.assert_array_equal(table.values, [[1, 3], [2, np.nan]])
    assert "'Raw' was read, and not 'Data'" in read(tmp_path, as_workbook(rows, [("Raw", rows)])).warnings[0]


def test_geo_characteristics_go_by_name_and_not_by_line(tmp_path):
    text = "!Sample_characteristics_ch1\tage: 5\tsex: f\n!Sample_characteristics_ch1\tsex: m\t\n"
    text += "!series_matrix_table_begin\nID_REF\ta\tb\ng\t1\t2\n!series_matrix_table_end\n"
    assert read(tmp_path, text).columns == {"age": ("5", ""), "sex": ("m", "f")}
