"""A table with one sample per row, and its annotations in columns among the genes."""

from collections.abc import Iterable

from predictor.read import limits
from predictor.read.body import Layout, check_samples, gene_id, read_body
from predictor.read.cells import Line, Row, is_number
from predictor.read.formats.columns import id_column, is_text_column
from predictor.read.hints import Hints
from predictor.read.names import bare, is_named, names_annotation
from predictor.read.table import Columns, Table, add_column
from predictor.read.wording import error_at

_EDGE = 30  # annotations stand at one end of the table, so a wide one need not be searched throughout


def matches(header: Row, rows: list[Row], hints: Hints) -> bool:
    """Told by names alone: a table's shape says nothing, since a study may have more samples than genes."""
    ids = id_column(header, rows)
    across, down = set(header.cells[ids + 1 :]), {row.cell(ids) for row in rows}
    for known, means_rows in ((hints.samples, True), (hints.genes, False)):
        in_header, in_column = len(across & known) / max(len(across), 1), len(down & known) / len(down)
        if max(in_header, in_column) > 0.5 and in_header != in_column:
            return (in_column > in_header) == means_rows
    if _class_column(header, hints) is not None:
        return True
    if hints.genes & across and not hints.genes & down and not is_named(header.cell(ids), "gene"):
        return len(hints.genes & across) > len(hints.genes) / 2
    edges = _edges(header)
    if is_named(header.cell(ids), "sample", "patient") and any(has_classes(rows, column) for column in edges[1:]):
        return True
    if is_named(header.cell(ids), "gene") and bare(header.cell(ids)) not in ("id", "name"):
        return False
    return any(
        is_named(header.cell(column), "class")
        or (is_named(header.cell(column), "outcome") and has_classes(rows, column))
        for column in edges[1:]
    )


def has_classes(rows: list[Row], column: int) -> bool:
    """Whether a column holds a few words, over and over."""
    return is_text_column(rows, column) and 2 * len({row.cell(column) for row in rows}) <= len(rows)


def _edges(header: Row) -> list[int]:
    columns = range(header.filled_width)
    return sorted({*columns[:_EDGE], *columns[-_EDGE:]})


def _class_column(header: Row, hints: Hints) -> int | None:
    if not hints.class_column:
        return None
    names = [name.casefold() for name in header.cells]
    return names.index(hints.class_column.casefold()) if hints.class_column.casefold() in names else None


def read(lines: Iterable[Line], separator: str, header: Row, rows: list[Row], hints: Hints) -> Table:
    width, ids, classes = header.filled_width, id_column(header, rows), _class_column(header, hints)
    limits.check_shape(1, width - limits.MAX_TEXT_COLUMNS)
    named = {column for column in _edges(header) if names_annotation(header.cell(column))}
    texts = [
        column
        for column in range(ids + 1, width)
        if column == classes or column in named or is_text_column(rows, column)
    ]
    numbers = sorted(set(range(ids + 1, width)).difference(texts))
    if not numbers or len(texts) > limits.MAX_TEXT_COLUMNS:
        raise error_at(rows[0].number, None, "the row holds text where the genes' values were expected.")
    if not _has_names(header, rows, ids, classes, hints):
        cause = "the first column must hold the samples' names. Add one, or name it 'sample'."
        raise error_at(header.number, ids, cause)
    genes = tuple(gene_id(header.cells[column], header.number, column) for column in numbers)
    body = read_body(lines, separator, Layout(width, numbers, [ids, *texts], samples_in_rows=True))
    columns: Columns = {}
    for column, cells in zip(texts, body.texts[1:], strict=True):
        add_column(columns, header.cells[column] or f"column {column + 1}", cells)
    samples = check_samples(body.texts[0], ((line, ids) for line in body.lines))
    return Table(body.values, genes, samples, columns, remarks=("Read with one sample per row.",))


def _has_names(header: Row, rows: list[Row], ids: int, classes: int | None, hints: Hints) -> bool:
    """False if the first column holds the classes or a gene's values, as when a table is saved without its index."""
    if ids == classes or header.cell(ids) in hints.genes:
        return False
    fractions = sum(is_number(cell) and not cell.isdecimal() for cell in (row.cell(ids) for row in rows))
    return 2 * fractions <= len(rows) or not header.cell(ids) or is_named(header.cell(ids), "sample", "patient")
