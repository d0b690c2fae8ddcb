"""Finding the header of a plain table, among titles, comments and tags."""

from itertools import pairwise
from typing import NamedTuple

from predictor.errors import InputError
from predictor.read.cells import Row, is_gap, is_number, is_word, usual_width
from predictor.read.document import Document
from predictor.read.formats.columns import is_text_column
from predictor.read.hints import Hints
from predictor.read.names import bare, is_named, names_annotation
from predictor.read.tags import Tags, has_tag

_SAMPLED_CELLS = 50
_LAST_TITLE_LINE = 100


class Top(NamedTuple):
    """What stands above the values."""

    header: Row | None  # with a cell for the corner, even if the file has none
    annotations: list[Row]  # rows such as "Label, tumor, normal" right below the header
    rows: list[Row]  # the first rows of values, which are still in the document


def read_top(document: Document, tags: Tags, hints: Hints) -> Top:
    """Take everything above the values from the document."""
    comment = _take_comments(document, tags)
    while not tags.rows and _starts_with_title(document, hints):
        document.take()
        comment = _take_comments(document, tags) or comment
    rows = _first_rows(document)
    if not rows:
        raise InputError("there are no rows of values.")
    header = None
    if "NAME" not in tags.rows:
        if _is_header(rows[0], rows[1:], hints):
            header = _with_corner(document.take(), rows[1:])
        elif comment and _is_commented_header(comment, rows):
            header = comment
    annotations: list[Row] = []
    while (header or "NAME" in tags.rows) and len(annotations) < 20:
        _take_comments(document, tags)
        if not document.head or not _is_annotation(document.row(document.head[0]), hints):
            break
        annotations.append(document.take())
    taken = {row.number for row in (header, *annotations) if row}
    return Top(header, annotations, [row for row in rows if row.number not in taken])


def _first_rows(document: Document, most: int | None = None) -> list[Row]:
    return [document.row(line) for line in [line for line in document.head if not line.is_comment][:most]]


def _take_comments(document: Document, tags: Tags) -> Row | None:
    """Take the `#` lines at the front, and return the one likeliest to be a header."""
    comments: list[Row] = []
    while document.head and document.head[0].is_comment:
        is_tag = tags.add(document.head[0])
        row = document.take()
        if not is_tag and row.filled_width > 1:
            comments = [max([row, *comments], key=lambda row: (row.cells[0] == "#", row.filled_width))]
    return comments[0] if comments else None


def _is_commented_header(comment: Row, rows: list[Row]) -> bool:
    widest = max(row.filled_width for row in rows)
    is_corner = comment.cells[0] == "#" or is_named(comment.cells[0], "gene")
    return is_corner and widest <= comment.filled_width <= usual_width(rows)


def _starts_with_title(document: Document, hints: Hints) -> bool:
    """A title is text that does not fit the table, with the header or the tags still to come."""
    rows = _first_rows(document, 12)
    if len(rows) < 2 or rows[0].number > _LAST_TITLE_LINE or _has_values(rows[0]):
        return False
    width, filled = usual_width(rows[:0:-1]), sum(map(bool, rows[0].cells))
    is_prose = document.separator == " " and rows[0].filled_width > width
    if rows[0].filled_width >= max(width - 1, 2) and not is_prose:
        return False
    if any(has_tag(line) and line.number < rows[-1].number for line in document.head):
        return rows[0].filled_width == 1 or document.separator == " "
    for index, row in enumerate(rows[1:-1], 1):
        if not _is_annotation(row, hints) and row.filled_width > 1 and _is_header(row, rows[index + 1 :], hints):
            return not any(map(is_number, row.cells)) or filled < sum(map(bool, row.cells)) - 1
        if any(map(is_number, row.cells[1:])) and len(row.cells) == width:
            break
    return rows[0].filled_width == 1 and width > 2


def _has_values(row: Row) -> bool:
    cells = row.cells[1:][-_SAMPLED_CELLS:]
    return len(cells) > 2 and 2 * sum(map(is_number, cells)) > len(cells)


def _is_header(row: Row, below: list[Row], hints: Hints) -> bool:
    """Whether a row holds names. Names that are numbers need some other sign."""
    if not below:
        return not any(map(is_number, row.cells))
    if not row.cell(0) or is_named(row.cell(0), "gene", "sample", "patient"):
        return True
    columns = [
        column
        for column in range(1, len(row.cells))[-_SAMPLED_CELLS:]
        if row.cells[column] and 2 * sum(is_word(other.cell(column)) for other in below[:10]) <= len(below[:10])
    ]
    names = [row.cells[column] for column in columns if not is_gap(row.cells[column])]
    if len(row.cells) == usual_width(below) - 1 and (len(row.cells) == 1 or all(map(is_number, row.cells))):
        return True
    if 2 * sum(not is_number(name) for name in names) >= max(len(names), 1):
        return True
    return _are_numbered_samples(names, [other.cell(column) for other in below[:10] for column in columns], hints)


def _are_numbered_samples(names: list[str], values: list[str], hints: Hints) -> bool:
    if len(set(names)) < max(len(names), 2) or not all(name.isdecimal() or is_word(name) for name in names):
        return False
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 30]
    return (
        any(name[0] == "0" and len(name) > 1 for name in names)
        or sum(name in hints.samples or name in hints.genes for name in names) > 0.8 * len(names)
        or (len(numbers) > 3 and all(after == before + 1 for before, after in pairwise(numbers)))
        or (len(numbers) > 3 and sum("." in value or "," in value for value in values) > 0.8 * len(values))
    )


def _with_corner(header: Row, below: list[Row]) -> Row:
    """R's `write.table` leaves out the corner cell, so its header is one cell short."""
    lacks_corner = (
        below
        and header.cell(0)
        and (not is_named(header.cell(0), "gene") or is_text_column(below, 1))
        and usual_width(below) > len(header.cells)
        and any(row.cell(header.filled_width) for row in below if len(row.cells) == usual_width(below[:20]))
    )
    return Row(header.number, ["", *header.cells]) if lacks_corner else header


def _is_annotation(row: Row, hints: Hints) -> bool:
    name = row.cell(0)
    if is_named(name, "class") or (hints.class_column and bare(name) and bare(name) == bare(hints.class_column)):
        return True
    return names_annotation(name) and all(is_word(cell) or cell.isdecimal() or is_gap(cell) for cell in row.cells)
