"""Lines, and how they split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from predictor.messages import error_at
from predictor.read import limits

SEPARATORS = ("\t", ";", ",", " ")
# "None", "unknown" and "-" are not here, since each can be a real class.
GAPS = frozenset(
    {"", "na", "nan", "null", "n/a", "#n/a", "<na>", "n.a.", "--", "'--", "---", "?"}
    | {"not available", "not applicable", "not reported", "not collected", "not provided", "missing"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[not reported]", "[unknown]", "[discrepancy]"}
)

_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
# However badly written: these are mistakes to report, and no sign of a column of text.
_MEANT_AS_NUMBER = re.compile(r"[-+<>\N{MINUS SIGN}]? ?([0-9][0-9.,'\s]*|inf|infinity)|#[a-z/0]+[!?]", re.IGNORECASE)
_MOST_CELLS = limits.MAX_GENES + limits.MAX_TEXT_COLUMNS


class Line(NamedTuple):
    number: int
    text: str

    @property
    def is_blank(self) -> bool:
        return not self.text.lstrip(' \t,;"\xa0')

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip(' "').startswith("#")


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled_width(self) -> int:
        """The width without the empty cells at the end."""
        return next((index for index in range(len(self.cells), 0, -1) if self.cells[index - 1]), 0)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def is_gap(cell: str) -> bool:
    return cell.lower() in GAPS


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether a cell is text, as opposed to a gap or a number."""
    return not (is_gap(cell) or is_number(cell) or _MEANT_AS_NUMBER.fullmatch(cell))


def to_row(line: Line, separator: str) -> Row:
    return Row(line.number, list(map(str.strip, split(line, separator))))


def split(line: Line, separator: str) -> list[str]:
    """The cells, unquoted but not stripped. A quote that does not enclose a whole cell is just a character."""
    if len(line.text) > _MOST_CELLS and line.text.count(separator) > _MOST_CELLS * (8 if separator == " " else 2):
        raise error_at(line.number, None, f"there are more than {limits.MAX_GENES:,} columns, which is the limit.")
    if '"' not in line.text:
        return line.text.split(None if separator == " " else separator)
    text = line.text.strip() if separator == " " else line.text
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        padding = "" if separator == " " else " *+"
        cells = re.findall(rf' *+(?:"((?:[^"]++|"")*+)"{padding}|([^{separator}]*+)){separator}', text + separator)
        return [plain or quoted.replace('""', '"') for quoted, plain in cells]


def find_separator(lines: Sequence[Line]) -> str:
    """A tab if half of the last lines have one. Else the mark that splits them evenly, and into the most numbers."""
    lines = ([line for line in lines if not line.is_comment] or lines)[-20:]
    texts = [re.sub(r'"[^"\t]*+"', _unmarked, line.text).strip(" ") for line in lines]
    common = [mark for mark in SEPARATORS if 2 * sum(mark in text for text in texts) >= len(texts)]
    if not common or "\t" in common:
        return "\t"

    def merit(mark: str) -> tuple[bool, int, bool, int]:
        rows = [text.split(None if mark == " " else mark) for text in texts]
        n_even = max(Counter(map(len, rows)).values())
        cells = [cell.strip() for row in rows for cell in row[-100:]]
        n_numbers = sum(map(is_number, cells))
        is_numeric = 2 * n_numbers > len(cells)
        is_even = n_even >= 0.8 * len(rows) and (is_numeric or mark != " ")  # any text has spaces
        return is_even, n_numbers * is_numeric, mark != " ", n_even

    return max(common, key=merit)


def _unmarked(quoted: re.Match[str]) -> str:
    """A stand-in for a quoted stretch, whose marks are no separators."""
    return "0" if is_number(quoted[0][1:-1]) else "x"


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells; on a tie, the one met first."""
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]
