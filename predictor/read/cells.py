"""Lines, and how they split into cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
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
    """Whether a cell is text, as opposed to a gap or a number, however badly that is written."""
    return not (is_gap(cell) or is_number(cell) or cell.lower().lstrip("+-") in ("inf", "infinity")) and any(
        character.isalpha() for character in cell
    )


def to_row(line: Line, separator: str) -> Row:
    if line.text.count(separator) > _MOST_CELLS * (8 if separator == " " else 2):
        raise error_at(line.number, None, f"there are more than {limits.MAX_GENES:,} columns, which is the limit.")
    return Row(line.number, split(line.text, separator))


def split(text: str, separator: str) -> list[str]:
    """The cells, unquoted and stripped. A quote that does not enclose a whole cell is just a character."""
    if '"' not in text:
        return text.split() if separator == " " else [cell.strip() for cell in text.split(separator)]
    text = text.strip() if separator == " " else text
    return [_unquote(*match) for match in _cell_pattern(separator).findall(text + separator)]


def split_off(text: str, separator: str, count: int) -> tuple[list[str], str]:
    """The first cells, as `split` gives them, and the rest of the line untouched."""
    if separator != " " and '"' not in text:
        *cells, rest = text.split(separator, count)
        return [cell.strip() for cell in cells], rest
    cells, position, pattern = [], 0, _cell_pattern(separator)
    while len(cells) < count and (match := pattern.match(text, position)):
        cells.append(_unquote(*match.groups("")))
        position = match.end()
    return cells, text[position:]


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    padding = "" if separator == " " else " *+"
    return re.compile(rf' *+(?:"((?:[^"]++|"")*+)"{padding}|([^{separator}]*+)){separator}')


def _unquote(quoted: str, plain: str) -> str:
    return (plain or quoted.replace('""', '"')).strip()


def without_quoted(text: str) -> str:
    """The text with a letter for each quoted stretch, whose marks are no separators."""
    return re.sub(r'"[^"\t]*+"', "x", text)


def common_separators(lines: Sequence[Line]) -> list[str]:
    """The separators that split at least half of these lines, likeliest first."""
    texts = [without_quoted(line.text)[:2000] for line in lines]
    return [mark for mark in SEPARATORS if 2 * sum(len(split(text, mark)) > 1 for text in texts) >= len(texts)]


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells; on a tie, the one met first."""
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]
