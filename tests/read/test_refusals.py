"""A broken matrix gets a message with the file, the line, the column and the cause."""

import gzip

import pytest

from predictor.errors import InputError
from predictor.read import read_table
from tests.read.layouts import as_workbook, as_zip, read

TOP = "#NAME\ta\tb\tc\n#CLASS\tx\ty\tx\n"
GOOD = "".join(f"g{index}\t1.5\t2\t3\n" for index in range(5))
GEO = "!Series_title\tx\n!series_matrix_table_begin\nID_REF\ta\n"


@pytest.mark.parametrize("good_rows", [0, 5, 9000])
@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        ("bad\t1\t2", 4, "too short"),
        ("bad", 2, "too short"),
        ("bad\t1\t2\t3\t4", 5, "too long"),
        ("bad\t1\t2\nworse\t1\t2\t3\t4", 4, "too short"),
        ("bad\thigh\t2\t3", 2, "'high' is not a number"),
        ("bad\t1\t2\tTrue", 4, "'True' is not a number"),
        ("bad\t1\t1_0\t3", 3, "'1_0' is not a number"),
        ("bad\t1\t0x10\t3", 3, "'0x10' is not a number"),
        ("bad\t1\t1 2\t3", 3, "'1 2' is not a number"),
        ("bad\t1\t#DIV/0!\t3", 3, "not a number"),
        ("bad\t1\t-Inf\t3", 3, "infinite"),
        ("bad\t1\t1e999\t3", 3, "infinite"),
        ("bad\t1\t1e200\t3", 3, "too large"),
        ("bad\t1\t2,5\t3", 3, "decimal mark"),
        ("bad\t1\t1,234.5\t3", 3, "thousands"),
    ],
)
@pytest.mark.parametrize("top", [TOP, "\ngene\ta\tb\tc\n"])
def test_a_bad_row(tmp_path, top, good_rows, row, column, cause):
    with pytest.raises(InputError, match=f"^my.txt, line {3 + good_rows}, column {column}: .*{cause}") as caught:
        read(tmp_path, top + "g\t1.5\t2\t3\n" * good_rows + row + "\n" + GOOD, data_name="my.txt")
    assert caught.value.field == "data"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\t\n", "empty"),
        (TOP, "no rows of values"),
        ("gene\ta\tb\n", "no rows of values"),
        ("gene\ta\tb\ta\n" + GOOD, r"line 1, column 4: .*'a' is repeated \(first at line 1, column 2\)"),
        ("gene\ta\t\tc\n" + GOOD, "line 1, column 3: the sample has no name"),
        ("gene\ta\tb\n" + GOOD, "line 2, column 4: .*too long"),
        ("sample,class,g\na,x,1\nb,y,2\na,x,3\n", "line 4, column 1: .*'a' is repeated"),
        ("#NAME\ta\tb\tc\n#CLASS\tx\ty\n" + GOOD, "line 2, column 4: the #CLASS line has 2 values, for 3 samples"),
        ("#NAME\ta\tb\tc\n#CLASS\tx\ty\tx\ty\n" + GOOD, "line 2, .*4 values, for 3 samples"),
        ("#NAME\ta\tb\n#CLASS\tx\ty\tx\n" + GOOD, "line 1, .*2 values, for 3 samples"),
        (TOP + "#CLASS\tx\ty\tx\n" + GOOD, "line 3, column 1: there is a second #CLASS"),
        ("#VARIABLE\tstatus\n" + GOOD, "line 1: expected"),
        ("gene\ta\tb\ng\t1,234\t5\nh\t7\t8\n", "line 2, column 2: '1,234' could be a fraction or"),
        ("gene;a;b\n" + "g;2.345;1.234\n" * 15 + "h;489;1.000\n", "line 2, column 2: '2.345' could be a fraction or"),
        ("gene;a;b\ng;5;1.234\nh;7;8\n", "line 2, column 3: '1.234' could be a fraction or"),
        ("gene\ta\tb\n" + "g\t12\t1.234\n" * 5, "line 2, column 3: '1.234' could be a fraction or"),
        ("s1\ts2\ts3\n1\t2\t3\n4\t5\t6\n", "line 2, column 1: expected a gene's id"),
        ("1.5\t2.5\n3.5\t4.5\n", "line 1, column 1: expected a gene's id"),
        ("Dear colleague\nhere is the data\nthat you asked for\n", "line"),
        ("#1.2\n3\t1\nName\tDescription\ta\ng\tna\t1\n", "line 2, column 1: it promises 3 genes, but there are 1"),
        ("#1.2\n1\t2\nName\tDescription\ta\ng\tna\t1\n", "line 3: the header names 1 sample, but line 2 says 2"),
        (TOP + "g\tlow\t1\t2\n" * 9, "line 3, column 2: 'low' is not a number"),
        ("id\ts1\ts2\ts3\n" + "g\t1\t2\tlow\n" * 9, "line 2, column 4: 'low' is not a number"),
        ("#1.2\nmany\n", "line 2: a GCT file must give"),
        (GEO + "g\t1\n", "cut short"),
        (GEO + "!series_matrix_table_end\n", "table is empty"),
        (TOP + "g\0\t1\t2\t3\n", "line 3: there is a null character"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81\x8d", "not text"),
        (b"\xd0\xcf\x11\xe0 old", r"\.xls"),
        (gzip.compress((TOP + GOOD).encode())[:-12], "cut short"),
        (as_zip(TOP + GOOD)[:-30], "cannot be unpacked"),
        (as_workbook([["gene", "a"], ["g", 1], ["h", "#DIV/0!"]]), "line 3, column 2: '#DIV/0!'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_file(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: it cannot be read"):
        read_table(tmp_path / "gone.txt")


def test_a_gene_that_is_commented_out_is_reported(tmp_path):
    assert "line 4" in read(tmp_path, TOP + "g\t1\t2\t3\n#N/A\t1\t2\t3\n").warnings[0]


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (gzip.compress(b"X\n\0\0\0\3"), r"R data file.*write\.csv"),
        (b"PAR1\x15\x04", "Parquet.*to_csv"),
        (b"%%MatrixMarket matrix coordinate\n", r"Matrix Market.*\.h5ad"),
        (b"<!DOCTYPE html>\n", "web page"),
        (b"name".ljust(257, b"\0") + b"ustar\0", "tar archive.*Unpack"),
        (b"^DATABASE = GeoMiame\n^SERIES = GSE0\n", "GEO family.*series matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_named_with_the_way_to_convert_it(tmp_path, start, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, start)
