"""Files as text: unpacked within the limits, and decoded."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import numpy as np

from predictor.errors import InputError
from predictor.read import limits
from predictor.read.other_formats import refuse_other_formats

Source = str | Path

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as tab-separated text, CSV or .xlsx."
# RuntimeError is how zipfile reports a password or an unknown method.
DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

_BLOCK_BYTES = 2**18


@dataclass
class Unpacking:
    """How much text one upload may hold, in all its files."""

    limit: int
    size: int = 0


def read_text(path: Source, limit: int = limits.MAX_UPLOAD_BYTES) -> str:
    """A whole file, with its line ends as `\\n`. Messages do not name the file: see `messages.reading`."""
    with open_text(path, limit, by_line=False) as file:
        return file.read()


@contextmanager
def open_text(path: Source, limit: int, by_line: bool = True) -> Iterator[IO[str]]:
    """Open a plain, gzipped or zipped text file."""
    with unpacking_errors(), ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(Path(path).open("rb"))
        if _start(stream).startswith((b"PK\x03\x04", b"PK\x05\x06")):
            archive = stack.enter_context(zipfile.ZipFile(stream))
            members = files_in(archive, limit)
            if len(members) != 1:
                raise InputError(f"the zip archive holds {len(members)} files, and must hold exactly one.")
            stream = stack.enter_context(archive.open(members[0]))
        yield stack.enter_context(as_text(stream, Unpacking(limit), by_line))


@contextmanager
def as_text(stream: IO[bytes], unpacking: Unpacking, by_line: bool = True) -> Iterator[IO[str]]:
    """Plain or gzipped bytes as text, once a pass that keeps nothing has found them within the limits."""
    with unpacking_errors():
        if _start(stream).startswith(b"\x1f\x8b"):
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
        refuse_other_formats(_start(stream))
        sample = _survey(stream, unpacking, by_line)
        stream.seek(0)
        with io.TextIOWrapper(stream, _encoding(sample) if sample else "ascii") as file:
            yield file


@contextmanager
def unpacking_errors() -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(NOT_TEXT) from None
    except DAMAGE:
        raise InputError("it cannot be unpacked: it is damaged, cut short or protected by a password.") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror or error}).") from None


def checksum(path: Source) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def first_bytes(path: Source) -> bytes:
    with unpacking_errors(), Path(path).open("rb") as file:
        return _start(file)


def _start(stream: IO[bytes]) -> bytes:
    start = stream.read(512)
    stream.seek(0)
    return start


def zip_names(path: Source) -> list[str]:
    """The files in a zip archive, or none if it is no such archive."""
    if not first_bytes(path).startswith(b"PK\x03\x04"):
        return []
    with unpacking_errors(), zipfile.ZipFile(path) as archive:
        return [member.filename for member in files_in(archive, limits.MAX_TEXT_BYTES)]


def files_in(archive: zipfile.ZipFile, limit: int) -> list[zipfile.ZipInfo]:
    """Its members, less folders and hidden files."""
    members = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/") and not Path(member.filename).name.startswith(".")
    ]
    if len(members) > limits.MAX_ZIPPED_FILES:
        raise InputError(f"the zip archive holds more than {limits.MAX_ZIPPED_FILES:,} files, which is the limit.")
    check_members(members, limit)
    return members


def check_members(members: list[zipfile.ZipInfo], limit: int) -> None:
    """Refuse zip members by their stated sizes, past which `zipfile` never reads."""
    if sum(member.file_size for member in members) > limit:
        raise limits.too_large(limit)
    # zipfile unpacks the other methods without a bound on each step.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError("the zip archive uses an unusual compression method. Use a plain zip or gzip.")


def _survey(stream: IO[bytes], unpacking: Unpacking, by_line: bool) -> bytes:
    """Check the limits, and return the first stretch of the file that is not plain ASCII."""
    marks = np.zeros(6, np.int64)
    unusual = b""
    # A cell takes at least a byte, so in a short plain file they need no counting.
    is_short = isinstance(stream, io.BufferedReader) and Path(stream.name).stat().st_size <= 1.1 * limits.MAX_VALUES
    while block := stream.read(_BLOCK_BYTES):
        block += stream.readline(limits.MAX_LINE_BYTES)
        unpacking.size += len(block)
        marks[:2] += _count(block, b"\n\r")
        marks[2:] += 0 if is_short else [*_count(block, b"\t,;"), _count_runs_of_spaces(block)]
        if unpacking.size > unpacking.limit:
            raise limits.too_large(unpacking.limit)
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
    import charset_normalizer  # slow to import, and most files are ASCII

    # Tables are not prose, so no match is rejected for looking messy.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=np.inf)
    if not matches:
        raise InputError(NOT_TEXT)
    return min((match.encoding for match in matches), key=ENCODINGS.index).replace("utf_8", "utf_8_sig")
