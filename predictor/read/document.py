"""A text file or a worksheet as numbered lines, so that every format reads both."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain

from predictor.errors import InputError
from predictor.messages import error_at
from predictor.read.cells import Line, Row, common_separators, is_number, split, to_row
from predictor.read.text import NOT_TEXT, Source, open_text
from predictor.read.workbook import is_workbook, sheet_lines

_HEAD_LINES = 200
_HEAD_CHARACTERS = 2**18
_FEWEST_HEAD_LINES = 12

# Excel's hint at the separator, and the fence of a table pasted from a chat.
_WRAPPING = re.compile(r'"?sep=."?[\t,;]*|```\w*')


@contextmanager
def open_lines(path: Source, limit: int, worth: Callable[[str], int], warnings: list[str]) -> Iterator[Iterator[Line]]:
    """The lines of a file. In a workbook, the sheet is chosen by the `worth` of its cells."""
    if is_workbook(path):
        with closing(sheet_lines(path, limit, worth, warnings)) as texts:
            yield _numbered(texts)
    else:
        with open_text(path, limit) as file:
            yield _numbered(file)


def _numbered(texts: Iterable[str]) -> Iterator[Line]:
    for number, text in enumerate(texts, 1):
        text = text.removesuffix("\n")
        if "\0" in text:
            raise InputError(NOT_TEXT) if number == 1 else error_at(number, None, "there is a null character.")
        if not _WRAPPING.fullmatch(text):
            yield Line(number, text)


class Document:
    """The lines of a matrix that are not blank. `head` is a look ahead, from which the layout is worked out."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._rest = (line for line in lines if not line.is_blank)
        self.head: list[Line] = []
        self._look_ahead()
        if not self.head:
            raise InputError("it is empty.")
        self.separator = _find_separator(self.head)

    def __iter__(self) -> Iterator[Line]:
        return chain(self.head, self._rest)

    def row(self, line: Line) -> Row:
        return to_row(line, self.separator)

    def take(self) -> Row:
        """Remove the next line and return its cells."""
        if not self.head:
            raise InputError("it ends before the table of values begins.")
        line = self.head.pop(0)
        if len(self.head) < _FEWEST_HEAD_LINES:
            self._look_ahead()
        return self.row(line)

    def _look_ahead(self) -> None:
        size = 0
        for line in self._rest:
            self.head.append(line)
            size += len(line.text)
            if len(self.head) >= (_HEAD_LINES if size < _HEAD_CHARACTERS else 2 * _FEWEST_HEAD_LINES):
                break


def _find_separator(head: list[Line]) -> str:
    """A tab if the lines have one, else the separator that frees the most numbers."""
    lines = ([line for line in head if not line.is_comment] or head)[-10:]
    separators = common_separators(lines)
    if not separators or "\t" in separators:
        return "\t"
    return max(separators, key=lambda mark: sum(sum(map(is_number, split(line.text[:2000], mark))) for line in lines))
