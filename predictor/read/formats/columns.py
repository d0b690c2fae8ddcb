"""What the first rows of a plain table say about its columns."""

import re

from predictor.read.cells import Row, is_gap, is_number, is_word
from predictor.read.names import is_named

_EDGE = 30  # ids and annotations stand at one end of the table, so a wide one need not be searched throughout


def edge_columns(header: Row) -> list[int]:
    columns = range(header.filled_width)
    return sorted({*columns[:_EDGE], *columns[-_EDGE:]})


def is_text_column(rows: list[Row], column: int) -> bool:
    """Whether nearly all is words. A few words among numbers are mistakes, which the reader must report."""
    if all(is_number(row.cell(column)) for row in rows[:5]):
        return False
    words = sum(is_word(row.cell(column)) for row in rows)
    return words > 3 * sum(is_number(row.cell(column)) for row in rows)


def id_column(header: Row, rows: list[Row]) -> int | None:
    """The first column, unless it is empty, only numbers the rows, or holds values. None if there are no ids."""
    firsts, seconds = [row.cell(0) for row in rows], {row.cell(1) for row in rows}
    if not header.cell(0) and not is_named(header.cell(1), "class", "outcome"):
        counts_rows = any(firsts == [str(start + index) for index in range(len(rows))] for start in (0, 1))
        if (counts_rows or not any(firsts)) and is_text_column(rows, 1) and len(seconds) > 0.8 * len(rows):
            return 1
    if not all(is_number(cell) or is_gap(cell) for cell in firsts) or _names_ids(header.cell(0)):
        return 0
    named = [at for at in edge_columns(header) if _names_ids(header.cell(at)) and is_text_column(rows, at)]
    if named and named[0] > 2 and header.cell(0):
        return named[-1]
    is_fractional = 2 * sum(is_number(cell) and not cell.isdecimal() for cell in firsts) > len(rows)
    # Ids may be numbers, even fractions (masses), but then their heading is not like those of the values.
    is_like_the_next = are_numbered_alike(header.cell(0), header.cell(1))
    has_id_heading = bool(header.cells) and (not header.cell(0) or is_named(header.cell(0), "mass"))
    return None if is_like_the_next or (is_fractional and not has_id_heading) else 0


def _names_ids(name: str) -> bool:
    return is_named(name, "gene", "sample", "patient")


def are_numbered_alike(name: str, other: str) -> bool:
    """As S1 and S2 are."""
    return name != re.sub("[0-9]+", "", name) == re.sub("[0-9]+", "", other)
