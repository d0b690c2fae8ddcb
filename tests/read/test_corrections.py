"""The preview says how a file was understood, and each of its choices corrects that."""

import pytest

from predictor.errors import InputError
from predictor.read import ReadingError, preview_text
from tests.read.layouts import read

TEXT = "probe\tsymbol\ta\tb\tc\np1\tg1\t1.5\t2\t3\np2\tg2\t4\t5\t6\n"
GCT = "#1.2\n2\t3\n" + TEXT
GEO = "!Sample_title\tx\ty\tz\n!series_matrix_table_begin\nID_REF\ta\tb\tc\np1\t1\t2\t3\np2\t4\t5\t6\n"
GEO += "!series_matrix_table_end\n"
IN_ROWS = "sample,class,p1,p2\na,x,1,4\nb,y,2,5\nc,x,3,6\n"
LONG = "sample,gene,value\n" + "".join(f"{sample},p{gene},{gene}\n" for sample in "abc" for gene in (1, 2))


def test_the_preview_gives_each_column_its_role(tmp_path):
    preview = read(tmp_path, TEXT).preview
    roles = [(column["name"], column["role"]) for column in preview["columns"]]
    assert roles == [("probe", "id"), ("symbol", "skipped"), ("a", "sample"), ("b", "sample"), ("c", "sample")]
    assert preview["chosen"] == {"id_column": "probe", "samples_in": "columns", "ignore": [], "value_column": None}
    assert list(preview["choices"]["id_column"]) == ["probe", "symbol"]
    assert "Skipped 1 column (text): 'symbol'." in preview_text(preview)


@pytest.mark.parametrize("text", [TEXT, GCT])
@pytest.mark.parametrize("name", ["symbol", "SYMBOL", "column 2"])
def test_the_id_column(tmp_path, text, name):
    assert read(tmp_path, text, id_column=name).genes == ("g1", "g2")


@pytest.mark.parametrize("text", [TEXT, GCT, GEO, IN_ROWS, LONG])
def test_a_sample_and_a_gene_can_be_ignored(tmp_path, text):
    table = read(tmp_path, text, ignore=["b", "p1", "nothing"])
    assert (table.samples, table.genes, table.values.shape) == (("a", "c"), ("p2",), (2, 1))
    assert all(len(cells) == 2 for cells in table.columns.values())
    assert table.warnings == ("The file has nothing to ignore by the name 'nothing'.",)


@pytest.mark.parametrize("text", [TEXT, GCT, GEO, IN_ROWS, LONG])
def test_giving_back_what_was_chosen_changes_nothing(tmp_path, text):
    table = read(tmp_path, text)
    again = read(tmp_path, text, **table.preview["chosen"])
    assert (again.samples, again.genes, again.columns) == (table.samples, table.genes, table.columns)


def test_which_way_round(tmp_path):
    table = read(tmp_path, TEXT, samples_in="rows")
    assert (table.samples, table.genes, table.columns) == (("p1", "p2"), ("a", "b", "c"), {"symbol": ("g1", "g2")})
    assert read(tmp_path, IN_ROWS, samples_in="columns").samples == ("p1", "p2")
    assert read(tmp_path, "g1,g2\n1,2\n3,4\n", samples_in="rows").values.tolist() == [[1, 2], [3, 4]]
    assert read(tmp_path, "x,g\n1,2\n3,4\n", samples_in="rows", id_column="none").genes == ("x", "g")


def test_a_refusal_offers_the_correction_that_mends_it(tmp_path):
    text = "sample,class,stage,g\na,x,1,1.5\nb,y,2,2.5\nc,x,3b,3.5\n"
    with pytest.raises(ReadingError, match="If 'stage' or this row holds no measurements, ignore it") as caught:
        read(tmp_path, text)
    assert "stage" in caught.value.preview["choices"]["ignore"]
    assert read(tmp_path, text, ignore=["stage"]).genes == ("g",)


def test_a_column_that_is_not_there(tmp_path):
    with pytest.raises(ReadingError, match=r"no column 'name'. It has 'probe'") as caught:
        read(tmp_path, TEXT, id_column="name")
    assert caught.value.field == "id_column"


def test_a_word_among_late_numbers_is_still_a_mistake(tmp_path):
    text = "gene\ta\tb\n" + "g\t1\t\n" * 300 + "g\t1\t2\n" * 2 + "g\t1\thigh\n"
    with pytest.raises(InputError, match="line 304, column 3: 'high'"):
        read(tmp_path, text)
