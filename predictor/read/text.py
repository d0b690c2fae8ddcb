"""Files as text: unpacked within the limits, and decoded."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import charset_normalizer
import numpy as np

from predictor.errors import InputError
from predictor.read import limits

Source = str | Path

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as tab-separated text, CSV or .xlsx."
# RuntimeError is how zipfile reports a password or an unknown method.
DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

_BLOCK_BYTES = 2**18
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_text(path: Source, limit: int = limits.MAX_UPLOAD_BYTES) -> str:
    """A whole file, with its line ends as `\\n`. Messages do not name the file: see `wording.reading`."""
    with open_text(path, limit, by_line=False) as file:
        return file.read()


@contextmanager
def open_text(path: Source, limit: int, by_line: bool = True) -> Iterator[IO[str]]:
    """Open a plain, gzipped or zipped text file, once a pass that keeps nothing has found it within the limits."""
    try:
        with _unpacked(path, limit) as stream:
            encoding = _encoding(_survey(stream, limit, by_line))
            stream.seek(0)
            yield io.TextIOWrapper(stream, encoding)
    except UnicodeError:
        raise InputError(NOT_TEXT) from None
    except DAMAGE:
        raise InputError("it cannot be unpacked: it is damaged, cut short or protected by a password.") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror or error}).") from None


@contextmanager
def _unpacked(path: Source, limit: int) -> Iterator[IO[bytes]]:
    with Path(path).open("rb") as file:
        start = file.read(4)
        file.seek(0)
        if start == _OLD_WORKBOOK:
            raise InputError("it is an old (.xls) or password-protected workbook. Save it as .xlsx or CSV.")
        if start.startswith(b"\x1f\x8b"):
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file))
        elif start in (b"PK\x03\x04", b"PK\x05\x06"):
            with zipfile.ZipFile(file) as archive, archive.open(_only_member(archive, limit)) as member:
                yield member
        else:
            yield file


def _only_member(archive: zipfile.ZipFile, limit: int) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/") and not Path(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        raise InputError(f"the zip archive holds {len(members)} files, and must hold exactly one.")
    check_members(members, limit)
    return members[0]


def check_members(members: list[zipfile.ZipInfo], limit: int) -> None:
    """Refuse zip members by their stated sizes, past which `zipfile` never reads."""
    if sum(member.file_size for member in members) > limit:
        raise limits.too_large(limit)
    # zipfile unpacks the other methods without a bound on each step.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError("the zip archive uses an unusual compression method. Use a plain zip or gzip.")


def _survey(stream: IO[bytes], limit: int, by_line: bool) -> bytes:
    """Check the limits, and return the first stretch of the file that is not plain ASCII."""
    size, marks, unusual = 0, np.zeros(6, np.int64), b""
    # A cell takes at least a byte, so in a short plain file they need no counting.
    is_short = isinstance(stream, io.BufferedReader) and os.fstat(stream.fileno()).st_size <= limits.MAX_VALUES
    while block := stream.read(_BLOCK_BYTES):
        block += stream.readline(limits.MAX_LINE_BYTES)
        size += len(block)
        marks[:2] += _count(block, b"\n\r")
        marks[2:] += 0 if is_short else [*_count(block, b"\t,;"), _count_runs_of_spaces(block)]
        if size > limit:
            raise limits.too_large(limit)
        if by_line and len(block) >= _BLOCK_BYTES + limits.MAX_LINE_BYTES and b"\r" not in block:
            raise InputError(f"a line is longer than {limits.MAX_LINE_BYTES // 2**20} MB, which is the limit.")
        if marks[:2].max() > limits.MAX_LINES:
            raise InputError(f"it has more than {limits.MAX_LINES:,} lines, which is the limit.")
        if marks[2:].max() > 1.1 * limits.MAX_VALUES:  # with room for the text columns
            raise limits.too_many_values()
        if not unusual and not block.isascii():
            # A cut at a line feed falls in the middle of a UTF-16 character.
            unusual = block.removesuffix(b"\n") if len(block) % 2 else block
    return unusual


def _count(block: bytes, marks: bytes) -> list[int]:
    codes = np.frombuffer(block, np.uint8)
    return [int(np.count_nonzero(codes == mark)) if mark in block else 0 for mark in marks]


def _count_runs_of_spaces(block: bytes) -> int:
    return int(np.count_nonzero(np.diff(np.frombuffer(block, np.uint8) == ord(" ")))) // 2 if b" " in block else 0


def _encoding(sample: bytes) -> str:
    # Tables are not prose, so no match is rejected for looking messy.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=np.inf)
    if not matches:
        raise InputError(NOT_TEXT)
    return min((match.encoding for match in matches), key=ENCODINGS.index).replace("utf_8", "utf_8_sig")
