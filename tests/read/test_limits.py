import gzip
import io
import tracemalloc
import zipfile

import pytest

from predictor.errors import InputError
from predictor.read import limits
from predictor.read.text import read_text
from tests.read.layouts import as_workbook, as_zip, read


def refusal(folder, content):
    """The message, and the most megabytes that were in use."""
    (folder / "data").write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as caught:
            read(folder, content)
        return str(caught.value), tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def changed_workbook(change, rows=(("gene", "a"), ("g", 1))):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_workbook(rows))) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return file.getvalue()


def test_the_limits_are_above_real_use():
    assert limits.MAX_GENES >= 100_000 and limits.MAX_SAMPLES >= 5_000 and limits.MAX_VALUES >= 10**8
    assert limits.MAX_CLASSES >= 50 and limits.MAX_UPLOAD_BYTES >= 10**9


@pytest.mark.parametrize(("n_samples", "n_genes"), [(limits.MAX_SAMPLES, 2), (2, limits.MAX_GENES)])
def test_a_matrix_at_a_limit_is_read_and_one_past_it_is_not(tmp_path, n_samples, n_genes):
    def text(n_samples, n_genes):
        header = "".join(f"\ts{index}" for index in range(n_samples))
        return f"gene{header}\n" + ("g" + "\t1" * n_samples + "\n") * n_genes

    assert read(tmp_path, text(n_samples, n_genes)).values.shape == (n_samples, n_genes)
    with pytest.raises(InputError, match=f"more than {max(n_samples, n_genes):,}"):
        read(tmp_path, text(n_samples + 1, n_genes + 1))


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        (b"\0" * 1000, "line is longer"),
        (b"\n" * 1000, "lines"),
        (b"\r" * 1000, "lines"),
        (b"g" + b"\t0" * 1000 + b"\n", "values"),
        (b"g" + b" 0" * 1000 + b"\n", "values"),
    ],
    ids=["zeros", "line feeds", "returns", "values", "spaced values"],
)
def test_a_gzip_bomb_is_refused_in_little_memory(tmp_path, piece, message):
    found, megabytes = refusal(tmp_path, gzip.compress(piece * 5000) * 1000)
    assert message in found and megabytes < 50


@pytest.mark.parametrize("pack", [gzip.compress, as_zip, bytes])
def test_the_unpacked_size_is_limited(tmp_path, pack):
    (tmp_path / "file").write_bytes(pack(b"some text\n" * 300_000))
    assert len(read_text(tmp_path / "file")) == 3_000_000
    with pytest.raises(InputError, match="more than 2 MB once unpacked"):
        read_text(tmp_path / "file", 2**21)


def test_a_gct_is_refused_by_its_stated_size(tmp_path):
    assert "100,000,000 values" in refusal(tmp_path, b"#1.2\n100000\t2000\n")[0]


@pytest.mark.parametrize("end", [b"</styleSheet>", b"</sheetData>"])
def test_a_workbook_bomb_is_refused_before_it_is_unpacked(tmp_path, end):
    content = changed_workbook(lambda xml: xml.replace(end, b" " * 2**26 + end))
    message, megabytes = refusal(tmp_path, content)
    assert "once unpacked" in message and megabytes < 50


def test_a_far_away_cell_does_not_make_a_workbook_huge(tmp_path):
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    content = changed_workbook(lambda xml: xml.replace(b"<v>1</v></c></row></sheetData>", b"<v>1</v></c></row>" + far))
    with pytest.raises(InputError, match="row 1,048,576"):
        read(tmp_path, content)


def test_a_damaged_workbook(tmp_path):
    with pytest.raises(InputError, match="workbook is damaged"):
        read(tmp_path, changed_workbook(lambda xml: xml.replace(b"</sheetData>", b"")))


@pytest.mark.parametrize("pack", [gzip.compress, lambda _: as_workbook([["g", 1.5]] * 500)])
def test_a_read_can_be_cancelled(tmp_path, pack):
    class Cancelled(Exception):
        pass

    def tick():
        raise Cancelled

    with pytest.raises(Cancelled):
        read(tmp_path, pack(b"g\t1.5\n" * 500), tick=tick)
