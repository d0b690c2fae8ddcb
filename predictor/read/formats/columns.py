"""What the first rows of a plain table say about its columns."""

from predictor.read.cells import Row, is_number, is_word
from predictor.read.names import is_named


def is_text_column(rows: list[Row], column: int) -> bool:
    """Whether nearly all is words. A few words among numbers are mistakes, which the reader must report."""
    if all(is_number(row.cell(column)) for row in rows[:5]):
        return False
    words = sum(is_word(row.cell(column)) for row in rows)
    return words > 3 * sum(is_number(row.cell(column)) for row in rows)


def id_column(header: Row, rows: list[Row]) -> int:
    """The first column, unless it is empty or only numbers the rows."""
    firsts = [row.cell(0) for row in rows]
    if not header.cell(0):
        counts_rows = any(firsts == [str(start + index) for index in range(len(rows))] for start in (0, 1))
        seconds = {row.cell(1) for row in rows}
        if not any(firsts) or (counts_rows and is_text_column(rows, 1) and len(seconds) > 0.8 * len(rows)):
            return 1 if any(seconds) and not is_named(header.cell(1), "class", "outcome") else 0
    return 0
