"""Annotation files are read a line at a time, so that only what is kept takes memory."""

from collections.abc import Callable, Iterable
from pathlib import Path

from predictor.errors import InputError
from predictor.messages import reading
from predictor.read.text import Source, open_text

MOST_BYTES = 500 * 10**6  # unpacked; the human GAF has about a third of this
MOST_KEPT_BYTES = 2**28


def read_lines[Parsed](
    path: Source, option: str, parse: Callable[[Iterable[str]], Parsed], name: str | None = None
) -> Parsed:
    with reading(name or Path(path).name, option), open_text(path, MOST_BYTES) as lines:
        return parse(lines)


class Kept:
    """A rough count of the memory that a file's names take, each with its place in a table."""

    def __init__(self) -> None:
        self.size = 0

    def add(self, *names: str) -> None:
        self.size += sum(map(len, names)) + 150 * len(names)
        if self.size > MOST_KEPT_BYTES:
            raise InputError("it holds far more names than any real annotation, which is past the limit.")
