"""A sample sheet: one row per sample, in any order, with the samples' names in any one column."""

import re
from collections import Counter
from collections.abc import Iterator

from predictor.errors import InputError
from predictor.messages import error_at, quote
from predictor.read import limits
from predictor.read.annotations import Columns, add_column
from predictor.read.body import check_width
from predictor.read.cells import Line, Row, find_separator, is_word, to_row, usual_width
from predictor.read.labels.join import join, no_match
from predictor.read.matching import Known, match_names
from predictor.read.names import CLASS_COLUMN, is_named
from predictor.read.table import Table

_MOST_LINES_IN_CELL = 20
_MOST_CELLS = 2_000_000
_OPEN_QUOTE = re.compile(r'(?:^|[\t,;])"(?:[^"]++|"")*+$')


def worth(cell: str) -> int:
    """How much a cell suggests that its worksheet is the sample sheet, rather than the matrix or some notes."""
    return 10_000 if is_named(cell, "sample", "class", "outcome") else int(is_word(cell))


def cells(lines: list[Line]) -> frozenset[str]:
    """The cells that are rare enough to be a sample's name."""
    counts = Counter(cell for row in _rows(lines) for cell in row.cells)
    return frozenset(cell for cell, times in counts.items() if cell and times <= 2)


def read(lines: list[Line], table: Table) -> Table:
    if not table.samples:
        raise InputError("a sample sheet is joined by name, but the matrix has no header with the samples' names.")
    rows = _rows(lines)
    known = Known(table.samples)
    rows = _turned(rows) if _lies_across(rows, known) else rows
    if max(row.filled_width for row in rows) > limits.MAX_TEXT_COLUMNS:
        raise InputError(f"it has more than {limits.MAX_TEXT_COLUMNS:,} columns. Is this the labels file?")
    ids = _id_column(rows, table, known)
    known = Known(match_names(table.samples, {row.cell(ids) for row in rows} - {""}).values())
    if not known:
        raise no_match([row.cell(0) for row in rows[1:] or rows], table)
    header, rows = _split_header(rows, ids, known)
    width = header.filled_width
    by_name: dict[str, Row] = {}
    for row in rows:
        if header.number and row.filled_width > len(header.cells):
            check_width(row, len(header.cells))
        if header.number and 1 < len(row.cells) < width and row.cell(ids) in known:
            check_width(row, width)  # a cell lost from the middle would shift the others
        first = by_name.setdefault(row.cell(ids), row)
        if row.cell(ids) and row.cell(ids) in known and first.cells[:width] != row.cells[:width]:
            cause = f"the sample {quote(row.cell(ids))} is repeated with other values (first at line {first.number})."
            raise error_at(row.number, ids, cause)
    by_name.pop("", None)
    columns: Columns = {}
    for column in range(max(width, *(row.filled_width for row in rows))):
        texts = [row.cell(column) for row in by_name.values()]
        if column != ids and any(texts):
            add_column(columns, header.cell(column) or f"column {column + 1}", texts)
    if not columns:
        raise InputError("it has the samples' names, but no column of labels beside them.")
    return join(table, tuple(by_name), columns)


def _rows(lines: list[Line]) -> list[Row]:
    lines = [line for line in _whole_rows(lines) if not line.is_blank]
    separator = find_separator(lines)
    if sum(line.text.count(separator) + 1 for line in lines) > _MOST_CELLS:
        raise InputError(f"it has more than {_MOST_CELLS:,} cells. Is this the labels file?")
    return [to_row(line, separator) for line in lines]


def _whole_rows(lines: list[Line]) -> Iterator[Line]:
    """Rejoin the rows in which a quoted cell holds line breaks."""
    index = 0
    while index < len(lines):
        line, taken = lines[index], 1
        if line.text.count('"') % 2 and _OPEN_QUOTE.search(line.text):
            following = lines[index + 1 : index + _MOST_LINES_IN_CELL]
            closing = next((at for at, other in enumerate(following) if other.text.count('"') % 2), None)
            if closing is not None and not _OPEN_QUOTE.search(following[closing].text):
                taken += closing + 1
        yield Line(line.number, " ".join(part.text for part in lines[index : index + taken]))
        index += taken


def _named(texts: list[str], known: Known) -> int:
    return min(sum(map(known.is_near, set(texts) - {""})), len(known.exact))


def _lies_across(rows: list[Row], known: Known) -> bool:
    """Whether the samples' names stand in the first row."""
    across = _named(rows[0].cells, known)
    return (
        across > max(len(known.exact) / 2, 1)
        and across > _named([row.cell(0) for row in rows], known)
        and (all(_named(row.cells, known) < across for row in rows[1:4]))
    )


def _turned(rows: list[Row]) -> list[Row]:
    if len(rows) > limits.MAX_TEXT_COLUMNS:
        raise InputError("it looks like an expression matrix. Is this the labels file?")
    for row in rows:
        check_width(row, max(rows[0].filled_width, min(len(row.cells), len(rows[0].cells))))
    return [Row(rows[0].number, [row.cell(column) for row in rows]) for column in range(rows[0].filled_width)]


def _id_column(rows: list[Row], table: Table, known: Known) -> int:
    """The column that names the most samples. Where row numbers or ages could pass for names, the heading decides."""
    exact = set(table.samples)

    def merit(column: int) -> tuple[int, bool, int, int]:
        texts = [row.cell(column) for row in rows]
        is_headed = any(is_named(text, "sample") for text in texts[:3])
        n_whole = sum(text in known for text in set(texts))
        return _named(texts, known), is_headed, n_whole, len(exact.intersection(texts))

    columns = range(usual_width(rows[::-1]))
    # Comparing loosely is slow in a wide sheet, and needless where a column has every name as it is.
    whole = [column for column in columns if exact.issubset(row.cell(column) for row in rows)]
    is_plain = whole and not all(map(str.isdecimal, exact))
    return max(whole if is_plain else columns, key=merit, default=0)


def _split_header(rows: list[Row], ids: int, known: Known) -> tuple[Row, list[Row]]:
    """The header, made up if there is none, and the rows below it."""
    first = next(index for index, row in enumerate(rows) if row.cell(ids) in known)
    below = [row for row in rows[first:] if not row.cell(0).startswith("#") or row.cell(ids) in known]
    width = usual_width(below)
    above = [row for row in rows[:first] if not row.cell(0).startswith("#") or len(row.cells) == width]
    above = [_with_corner(row, width, ids) for row in above]
    # Rows of samples that the matrix lacks may come first, so the header is the first of the fullest rows.
    fullness = [sum(bool(cell) or column == ids for column, cell in enumerate(row.cells[:width])) for row in above]
    if not above or max(fullness) < 2:
        names = [f"column {column + 1}" for column in range(width)]
        return Row(0, [CLASS_COLUMN] * 2 if max(row.filled_width for row in below) == 2 else names), below
    start = fullness.index(max(fullness))
    if width == 2 and start + 1 < len(above) and is_named(above[start + 1].cell(ids), "sample"):
        start += 1  # a title, which in two columns looks like R's header
    return above[start], above[start + 1 :] + below


def _with_corner(row: Row, width: int, ids: int) -> Row:
    """R writes no heading above its row names."""
    is_short = len(row.cells) == width - 1 and not (ids == 0 and is_named(row.cell(0), "sample")) and width > 1
    return Row(row.number, ["", *row.cells]) if is_short else row
