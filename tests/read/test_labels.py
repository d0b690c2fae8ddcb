import pytest

from predictor.errors import InputError
from predictor.read import read_gene_list
from predictor.study import describe
from tests.read.layouts import as_workbook, read

BODY = "g\t1.5\t2\t3\t4\nh\t5\t6\t7\t9\n"
MATRIX = "gene\ta\tb\tc\td\n" + BODY


def labels_of(folder, labels, matrix=MATRIX):
    return describe(read(folder, matrix, labels)).labels


@pytest.mark.parametrize(
    "labels",
    [
        "x y y x",
        "x, y, y, x\n",
        "x\ty\ty\tx\t",
        "class\tx\ty\ty\tx",
        "x\ny\n\ny\nx\n\n",
        "# a note\nstatus\nx\ny\ny\nx",
        '"x"\n"y"\n"y"\n"x"',
        "#CLASS\tx\ty\ty\tx",
        "#class x y y x",
        "#VARIABLE status CATEGORICAL{x,y} VALUES{x,y,y,x}",
        "4 2 1\n# x y\n0 1 1 0",
        "4 2 1\n# x y\n1 2 2 1",
        "4 2 1\n# x y\np q q p",
        "4\t2\t1\n#y\tx\nx\ty\ty\tx",
        "#Name\tclass\nd\tx\nc\ty\nb\ty\na\tx",
        "d x\nc y\nb y\na x",
        '"","id","kind"\n"1","d","x"\n"2","c","y"\n"3","b","y"\n"4","a","x"',
        'sample,kind,note\nd,x,"two\nlines"\nc,y,\nb,y,ok\na,x,fine\na,x,fine\n,,',
        "sample;kind\nD;x\nc;y\nb ;y\na;x\nzz;q\nzz;r",
    ],
)
def test_every_form_of_labels(tmp_path, labels):
    assert labels_of(tmp_path, labels) == ("x", "y", "y", "x")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("0\n1\n01\n0", ("0", "1", "01", "0")),
        ("x\n\ny\nx", ("x", None, "y", "x")),
        ("x\tNA\tnull\t", ("x", None, None, None)),
        ("sample,class\na,x\nc,NaN\nd,y", ("x", None, None, "y")),
        (
            "no cancer\ncancer, late\ncancer, late\nno cancer",
            ("no cancer", "cancer, late", "cancer, late", "no cancer"),
        ),
        ("4 2 1\n# 1 0\n0 0 1 1", ("1", "1", "0", "0")),
        ("4 2 1\n# 1 2\n1 1 2 2", ("1", "1", "2", "2")),
    ],
)
def test_labels_stay_text_and_gaps_stay_in_place(tmp_path, labels, expected):
    assert labels_of(tmp_path, labels) == expected


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("", "empty"),
        ("x\ty\ty", "3 labels, but the matrix has 4 samples"),
        ("x\ny\ny\nx\ny", "5 labels, but the matrix has 4 samples"),
        ("class\nx\ny\ny", "3 labels"),
        ("#CLASS\tx\ty", "line 1, column 4: the #CLASS line has 2 values, for 4 samples"),
        ("3 2 1\n# x y\n0 1 1", "3 labels, but the matrix has 4"),
        ("4 2 1\n# x y\n0 1 2 0", "line 3, column 3: '2' is neither a code"),
        ("sample,site,class\na,x\nb,1,y\nc,1,x\nd,2,y", "line 2, column 3: .*too short"),
        ("#numeric\n#age\n1 2 3 4", "continuous"),
        ("sample,class\np,x\nq,y\nr,x\ns,y", "names none.*'p'.*'a'"),
        ("sample,class\na,x\nb,y\na,y", r"line 4, column 1: the sample 'a' is repeated .*line 2"),
        ("sample,class\na,x\nb,y,late\nc,y\nd,x", "line 3, column 3: .*too long"),
    ],
)
def test_bad_labels(tmp_path, labels, message):
    with pytest.raises(InputError, match=f"^labels.*{message}") as caught:
        read(tmp_path, MATRIX, labels)
    assert caught.value.field == "labels"


def test_names_and_classes_for_a_matrix_with_no_header(tmp_path):
    table = read(tmp_path, BODY, "#NAME\tp\tq\tr\ts\n#GROUP\t1\t1\t2\t2\n#CLASS\tx\ty\ty\tx")
    assert (table.samples, table.genes, table.warnings) == (("p", "q", "r", "s"), ("g", "h"), ())
    assert table.columns == {"class": ("x", "y", "y", "x"), "#GROUP": ("1", "1", "2", "2")}


def test_a_tag_sets_the_separator_whatever_the_names_hold(tmp_path):
    assert read(tmp_path, BODY, "#NAME,p;1,q,r,s").samples == ("p;1", "q", "r", "s")


def test_names_that_tools_mangled_are_joined_with_a_note(tmp_path):
    matrix = "gene\t/data/a1.sorted.bam\tX2.b\t007\td\n" + BODY
    table = read(tmp_path, matrix, "sample,class\nd,w\n7,z\n2-b,y\na1,x")
    assert table.columns["class"] == ("x", "y", "z", "w")
    assert "3 samples had a slightly different name" in table.warnings[0]


def test_an_exact_name_wins_and_a_doubtful_one_is_not_guessed(tmp_path):
    matrix = "gene\t07\t7\ta-1\ta.1\n" + BODY
    assert labels_of(tmp_path, "sample,class\n7,x\n07,y\na_1,z", matrix) == ("y", "x", None, None)


def test_classes_that_start_the_samples_names_are_no_names(tmp_path):
    with pytest.raises(InputError, match="names none"):
        read(tmp_path, "gene\tx_1\tx_2\ty_1\ty_2\n" + BODY, "sample,class\np,x\nq,x\nr,y\ns,y")


def test_row_numbers_in_a_sheet_are_not_taken_for_numbered_samples(tmp_path):
    sheet = ",sample,class\n1,4,x\n2,3,x\n3,2,y\n4,1,y"
    assert labels_of(tmp_path, sheet, "gene\t1\t2\t3\t4\n" + BODY) == ("y", "y", "x", "x")


def test_a_labels_file_wins_over_the_matrix_but_a_sheet_of_patients_adds_to_it(tmp_path):
    matrix = "#CLASS\tp\tp\tq\tq\n" + MATRIX
    assert labels_of(tmp_path, "x y y x", matrix) == ("x", "y", "y", "x")
    assert labels_of(tmp_path, "sample,patient\na,1\nb,2\nc,1\nd,2", matrix) == ("p", "p", "q", "q")
    assert labels_of(tmp_path, "sample,sex\na,f\nb,m\nc,f\nd,m", matrix) is None


def test_one_workbook_may_hold_the_matrix_and_the_sample_sheet(tmp_path):
    sheet = [["sample", "class"], ["d", "x"], ["c", "y"], ["b", "y"], ["a", "x"]]
    matrix = [["gene", *"abcd"], *([f"g{index}", index, 2, 3, 4.5] for index in range(30))]
    for book in (as_workbook(sheet, [("Matrix", matrix)]), as_workbook(matrix, [("Samples", sheet)])):
        assert labels_of(tmp_path, book, book) == ("x", "y", "y", "x")


@pytest.mark.parametrize(
    "text",
    ["NA\n007\nb\nNA\n", "NA, 007, b", "NA 007 b", "# mine\ngene\tp\nNA\t1\n007\t2\nb\t3", ",x\n1,NA\n2,007\n3,b"],
)
def test_gene_lists(tmp_path, text):
    (tmp_path / "list").write_text(text)
    assert read_gene_list(tmp_path / "list") == ("NA", "007", "b")


def test_an_empty_gene_list(tmp_path):
    (tmp_path / "list").write_text("# nothing\n")
    with pytest.raises(InputError, match="lists no genes"):
        read_gene_list(tmp_path / "list")
