"""Finding the header of a plain table, among titles, comments and tags."""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from predictor.errors import InputError
from predictor.read.cells import Row, is_number, is_word, usual_width
from predictor.read.document import Document
from predictor.read.hints import Hints, Log
from predictor.read.names import bare, is_named, measure_rank, names_annotation
from predictor.read.numbers import to_floats
from predictor.read.tags import Tags

_SAMPLED_COLUMNS = 50
_SAMPLED_ROWS = 12
_MOST_HEADER_ROWS = 40


class Top(NamedTuple):
    """What stands above the values."""

    header: Row | None  # with a cell for the corner, even if the file has none
    others: list[Row]  # further rows of the header, such as "Label, tumor, normal"
    rows: list[Row]  # the first rows of values, which are still in the document


class _Below(NamedTuple):
    """The last rows of the look ahead, which show the shape of the table."""

    rows: list[Row]
    width: int
    columns: list[int]  # some of those that hold numbers
    has_numbers: bool

    def cells(self, row: Row) -> list[str]:
        """What a row has in the columns of numbers, gaps aside."""
        cells = [row.cell(column) for column in self.columns]
        return [cell for cell, value in zip(cells, to_floats(cells), strict=True) if not np.isnan(value)]

    def spans(self, row: Row) -> bool:
        return 2 * sum(bool(row.cell(column)) for column in self.columns) > len(self.columns)

    def has_words(self, row: Row) -> bool:
        cells = self.cells(row)
        return bool(cells) and 2 * sum(np.isinf(to_floats([cell.replace(",", ".") for cell in cells]))) >= len(cells)


def read_top(document: Document, tags: Tags, hints: Hints, log: Log) -> Top:
    """Take everything above the values from the document."""
    comments = _take_comments(document, tags)
    document.look_ahead()
    rows = [document.row(line) for line in document.head if not line.is_comment]
    if not rows:
        raise InputError("there are no rows of values.")
    below = _find_below(rows)

    def take(number: int) -> list[Row]:
        for _ in range(number):
            document.take()
            comments.extend(_take_comments(document, tags))
        return [rows.pop(0) for _ in range(number)]

    titles = take(0 if tags.rows else _count_titles(rows, below, hints))
    if titles:
        log.skipped.append(f"Skipped the text above the table, down to line {titles[-1].number}.")
    if "NAME" in tags.rows or not _is_header(rows[0], below, hints):
        header = None if "NAME" in tags.rows else _commented_header(comments, rows)
        has_names = header is not None or "NAME" in tags.rows
        others = take(_count_while(rows, lambda row: has_names and _is_annotation(row, hints)))
        return Top(header, others, rows)
    n_rows = 1 + _count_while(rows[1:], lambda row: _is_annotation(row, hints) or _continues_header(row, below))
    caption = next((at for at, row in enumerate(rows[1:_MOST_HEADER_ROWS], 1) if _is_caption(row, below)), None)
    stacked = [_with_corner(row, below) for row in take(caption or n_rows)]
    header = max(stacked, key=lambda row: _header_merit(row, below, hints))
    others = [row for row in stacked if row is not header and below.cells(row)]
    header = _with_measures(header, titles[-1:] + others, below)
    if caption:
        [headings] = take(1)
        header = Row(header.number, [headings.cell(at) or cell for at, cell in enumerate(header.cells)])
    return Top(header, [row for row in others if _tells_something(row, below, hints)], rows)


def _tells_something(row: Row, below: _Below, hints: Hints) -> bool:
    return len(set(below.cells(row))) > 1 or _is_annotation(row, hints)


def row_name(row: Row) -> str:
    """What a row of the header calls itself, in its first cell or after two empty ones."""
    return row.cell(0) or ("" if row.cell(1) else row.cell(2))


def _count_while(rows: list[Row], holds: Callable[[Row], bool]) -> int:
    return len(list(takewhile(holds, rows[:_MOST_HEADER_ROWS])))


def _is_caption(row: Row, below: _Below) -> bool:
    """A row that heads the ids alone ends the header, whatever stands above it. NanoString and pandas write one."""
    is_empty = below.has_numbers and not any(row.cell(column) for column in below.columns)
    return is_empty and any(is_named(cell, "gene") for cell in row.cells[:4])


def _take_comments(document: Document, tags: Tags) -> list[Row]:
    """Take the `#` lines at the front, and return the one likeliest to be a header, if any."""
    comments: list[Row] = []
    while document.head and document.head[0].is_comment:
        is_tag = tags.add(document.head[0])
        row = document.take()
        if not is_tag and row.filled_width > 1:
            comments = [max([row, *comments], key=lambda row: (row.cells[0] == "#", row.filled_width))]
    return comments


def _commented_header(comments: list[Row], rows: list[Row]) -> Row | None:
    for comment in comments[::-1]:
        is_corner = comment.cells[0] == "#" or is_named(comment.cells[0], "gene", "about gene")
        if is_corner and max(row.filled_width for row in rows) <= comment.filled_width <= usual_width(rows):
            return comment
    return None


def _find_below(rows: list[Row]) -> _Below:
    width = usual_width(rows[len(rows) // 2 :][::-1])
    last = [row for row in rows[1:] or rows if len(row.cells) == width][-_SAMPLED_ROWS:] or rows
    sampled = range(1, width, max(width // _SAMPLED_COLUMNS, 1) | 1)  # an odd step, since columns may alternate
    tallies = {at: [(is_number(row.cell(at)), is_word(row.cell(at))) for row in last] for at in sampled}
    columns = [at for at, tally in tallies.items() if any(n for n, _ in tally) and sum(n - w for n, w in tally) >= 0]
    return _Below(last, width, columns or list(sampled), bool(columns))


def _count_titles(rows: list[Row], below: _Below, hints: Hints) -> int:
    """A title is a line that does not span the table, or is one word throughout, with the header still to come."""
    for index, row in enumerate(rows[:-1]):
        whole = _with_corner(row, below)
        following = rows[index + 1]
        is_ragged = row.filled_width > below.width or (len(below.columns) < 2 and whole is not row)
        if below.spans(whole) and not (is_ragged and below.spans(following) and below.has_words(following)):
            if _is_header(row, below, hints):
                return index
            break
    # With no header, a row that is mostly empty is a gene.
    return next((index for index, row in enumerate(rows) if row.filled_width > 1), 0) if below.width > 2 else 0


def _is_header(row: Row, below: _Below, hints: Hints) -> bool:
    """Whether a row holds names. Names that are numbers need some other sign."""
    if below.rows[0] is row:
        return not any(map(is_number, row.cells))
    if not row.cell(0) or is_named(row.cell(0), "gene", "sample", "patient") or below.has_words(row):
        return True
    if any(is_named(cell, "gene", "about gene") and " " in cell for cell in row.cells[:3]):
        return True
    if len(row.cells) == below.width - 1 and (len(row.cells) == 1 or all(map(is_number, row.cells))):
        return True
    names = [cell for cell in row.cells[1:][-_SAMPLED_COLUMNS:] if cell]
    if len(set(names)) < max(len(names), 2) or not all(name.isdecimal() or is_word(name) for name in names):
        return False
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 30]
    values = [cell for other in below.rows for cell in below.cells(other)]
    return (
        any(name[0] == "0" and len(name) > 1 for name in names)
        or sum(name in hints.samples.exact or name in hints.genes for name in names) > 0.8 * len(names)
        or (len(numbers) > 3 and all(after == before + 1 for before, after in pairwise(numbers)))
        or (len(numbers) > 3 and sum("." in value or "," in value for value in values) > 0.8 * len(values))
    )


def _continues_header(row: Row, below: _Below) -> bool:
    """More names, or units. One word where a value belongs is more likely a mistake."""
    cells = below.cells(row)
    if not cells:
        return not row.cell(0) and set(row.cells) <= {"", "-"}
    is_full = 2 * len(cells) > len(below.columns) > 1 or is_named(row.cell(0), "gene", "sample") or not row.cell(0)
    return below.has_numbers and is_full and sum(map(is_word, cells)) > 0.8 * len(cells)


def _is_annotation(row: Row, hints: Hints) -> bool:
    name = row.cell(0)
    if is_named(name, "class") or (hints.class_column and bare(name) and bare(name) == bare(hints.class_column)):
        return True
    return names_annotation(name) and not any(is_number(cell) and not cell.isdecimal() for cell in row.cells)


def _header_merit(row: Row, below: _Below, hints: Hints) -> tuple[float, int, bool, bool]:
    """Of several rows above the values, the header is the one with known names, or else with distinct ones."""
    cells = below.cells(row)
    is_distinct = len(set(cells)) >= 0.9 * len(cells) and not _is_annotation(row, hints)
    listed = is_distinct * sum(cell in hints.samples for cell in cells if not cell.isdecimal()) / max(len(cells), 1)
    return listed, hints.count_genes(cells), is_distinct, is_named(row_name(row), "gene", "sample")


def _with_measures(header: Row, others: list[Row], below: _Below) -> Row:
    """Join a row of samples, each above several columns, to the row of their measures."""
    for upper, lower in pairwise(sorted([header, *others])):
        cells = below.cells(lower)
        if header in (upper, lower) and 1 < len(set(cells)) <= len(cells) / 2 and any(map(measure_rank, cells)):
            above = [upper.cell(column) for column in range(len(lower.cells))]
            samples: Iterable[str] = accumulate(above, lambda last, cell: cell or last)
            joined = [f"{sample} {cell}".strip() for sample, cell in zip(samples, lower.cells, strict=True)]
            return Row(lower.number, [lower.cells[0] or upper.cells[0], *joined[1:]])
    return header


def _with_corner(header: Row, below: _Below) -> Row:
    """R's `write.table` leaves out the corner cell, so its header is one cell short."""
    has_second_ids = sum(is_word(row.cell(1)) for row in below.rows) > len(below.rows) / 2
    lacks_corner = (
        header.cell(0)
        and (not is_named(header.cell(0), "gene") or has_second_ids)
        and below.width > len(header.cells)
        and any(row.cell(header.filled_width) for row in below.rows)
    )
    return Row(header.number, ["", *header.cells]) if lacks_corner else header
