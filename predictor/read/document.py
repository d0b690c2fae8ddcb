"""A text file or a worksheet as numbered lines, so that every format reads both."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import takewhile
from typing import IO, NamedTuple

from predictor.errors import InputError
from predictor.messages import error_at
from predictor.read.cells import Line, Row, find_separator, to_row
from predictor.read.text import NOT_TEXT, Source, open_text
from predictor.read.workbook import is_workbook, sheet_text

_HEAD_LINES = 200
_FEWEST_HEAD_LINES = 24
_HEAD_CHARACTERS = 2**18
_BLOCK_CHARACTERS = 2**17  # so that its cells stay in the processor's cache
_CHARACTERS_A_COLUMN = 2**12

# Excel's hint at the separator, and the fence of a table pasted from a chat.
_WRAPPING = re.compile(r'"?sep=."?[\t,;]*|```\w*')


def open_table(
    path: Source, limit: int, worth: Callable[[str], int], warnings: list[str]
) -> AbstractContextManager[IO[str]]:
    """A file as text. In a workbook, the sheet is chosen by the `worth` of its cells."""
    return nullcontext(sheet_text(path, limit, worth, warnings)) if is_workbook(path) else open_text(path, limit)


def numbered_lines(texts: IO[str] | list[str], start: int = 1) -> Iterator[Line]:
    for number, text in enumerate(texts, start):
        text = text.removesuffix("\n")
        if "\0" in text:
            raise InputError(NOT_TEXT) if number == 1 else error_at(number, None, "there is a null character.")
        if not _WRAPPING.fullmatch(text):
            yield Line(number, text)


class Block(NamedTuple):
    number: int  # of its first line
    text: str  # whole lines, each with its end
    n_lines: int

    def lines(self) -> list[Line]:
        return [line for line in numbered_lines(self.text.split("\n"), self.number) if not line.is_blank]


class Document:
    """The text of a matrix. `head` is its next lines that are not blank, from which the layout is worked out."""

    def __init__(self, file: IO[str], tick: Callable[[], object]) -> None:
        self._file = file
        self._tick = tick
        self._lines = numbered_lines(file)
        self._n_read = 0
        self._end: str | None = None
        self.has_ended = False
        self.head: list[Line] = []
        self.look_ahead()
        if not self.head:
            raise InputError("it is empty.")
        self.separator = find_separator(self.head)

    def row(self, line: Line) -> Row:
        return to_row(line, self.separator)

    def take(self) -> Row:
        """Remove the next line and return its cells."""
        if not self.head:
            raise InputError("it ends before the table of values begins.")
        line = self.head.pop(0)
        if len(self.head) < _FEWEST_HEAD_LINES:
            self.look_ahead()
        return self.row(line)

    def look_ahead(self) -> None:
        """Fill `head`, with fewer lines if they are long."""
        self._tick()
        size = sum(len(line.text) for line in self.head)
        while not self.has_ended and len(self.head) < (_HEAD_LINES if size < _HEAD_CHARACTERS else _FEWEST_HEAD_LINES):
            line = next(self._lines, None)
            if line is None or self._is_end(line.text):
                break
            self._n_read = line.number
            size += len(line.text)
            if not line.is_blank:
                self.head.append(line)

    def end_at(self, tag: str) -> None:
        """Make the line with this tag the end of the text. `has_ended` tells whether it was met."""
        self._end = tag
        self.head = list(takewhile(lambda line: not self._is_end(line.text), self.head))

    def blocks(self, width: int) -> Iterator[Block]:
        """All that is left of the text. A narrow table has mostly names, whose look-up needs the cache too."""
        size = min(_BLOCK_CHARACTERS, _CHARACTERS_A_COLUMN * max(width, 4))
        if self.head:
            texts = {line.number: line.text for line in self.head}
            numbers = range(self.head[0].number, self.head[-1].number + 1)
            yield Block(numbers[0], "".join(texts.get(number, "") + "\n" for number in numbers), len(numbers))
        while not self.has_ended and (text := self._file.read(size)):
            self._tick()
            text = (text + self._file.readline()).removesuffix("\n") + "\n"
            if self._end and self._end[0] in text:
                text = "".join(takewhile(lambda line: not self._is_end(line), text.splitlines(keepends=True)))
            block = Block(self._n_read + 1, text, text.count("\n"))
            self._n_read += block.n_lines
            yield block

    def _is_end(self, text: str) -> bool:
        self.has_ended |= bool(self._end and text[:40].lstrip('"').lower().startswith(self._end))
        return self.has_ended
