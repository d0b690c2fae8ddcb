"""A table with one sample per row, and its annotations in columns among the genes."""

from collections.abc import Iterable

from predictor.messages import error_at
from predictor.read import limits
from predictor.read.body import Layout, check_length, check_samples, gene_ids, read_body
from predictor.read.cells import Line, Row, is_number
from predictor.read.formats.columns import edge_columns, id_column, is_text_column
from predictor.read.formats.counts import is_total
from predictor.read.hints import Hints
from predictor.read.names import bare, is_named, names_annotation
from predictor.read.table import Columns, Table, add_column, numbered


def matches(header: Row, rows: list[Row], hints: Hints) -> bool:
    """Told by names alone: a table's shape says nothing, since a study may have more samples than genes."""
    ids = id_column(header, rows) or 0
    corner, across, down = header.cell(ids), set(header.cells) - {header.cell(ids)}, {row.cell(ids) for row in rows}
    for known, means_rows in ((hints.samples, True), (hints.genes, False)):
        in_header, in_column = len(across & known) / max(len(across), 1), len(down & known) / len(down)
        if max(in_header, in_column) > 0.5 and in_header != in_column:
            return (in_column > in_header) == means_rows
    if _class_column(header, hints) is not None:
        return True
    if is_named(corner, "gene") and bare(corner) not in ("id", "name"):
        return False
    if len(hints.genes & across) > len(hints.genes) / 2 and not hints.genes & down:
        return True
    others = [column for column in edge_columns(header) if column != ids]
    names_samples = is_named(corner, "sample", "patient")
    telling = ("class", "outcome") if names_samples else ("class",)
    if any(is_named(header.cell(column), *telling) and len(header.cell(column)) > 1 for column in others):
        return True
    if not names_samples:
        others = [column for column in (ids, *others) if is_named(header.cell(column), "class", "outcome")]
    return any(has_classes(rows, column) for column in others)


def has_classes(rows: list[Row], column: int) -> bool:
    """Whether a column holds a few words, over and over."""
    return is_text_column(rows, column) and 1 < len({row.cell(column) for row in rows}) <= len(rows) / 2


def _holds_codes(header: Row, rows: list[Row], column: int) -> bool:
    """Whether a column is named like an annotation, and has no fractions as a gene of that name would."""
    cells = (row.cell(column) for row in rows)
    return names_annotation(header.cell(column)) and not any(
        is_number(cell) and float(cell.replace(",", ".")) % 1 for cell in cells
    )


def _class_column(header: Row, hints: Hints) -> int | None:
    wanted, names = (hints.class_column or "").casefold(), [name.casefold() for name in header.cells]
    return names.index(wanted) if wanted and wanted in names else None


def read(lines: Iterable[Line], separator: str, header: Row, rows: list[Row], hints: Hints) -> Table:
    width, ids, classes = header.filled_width, id_column(header, rows), _class_column(header, hints)
    limits.check_shape(1, width - limits.MAX_TEXT_COLUMNS)
    if ids is not None and (
        ids == classes or header.cell(ids) in hints.genes or is_named(header.cell(ids), "class", "outcome")
    ):
        ids = None  # as when a data frame is saved without its index
    columns = range(ids + 1 if ids == 1 else 0, width)
    named = {ids, classes, *(column for column in edge_columns(header) if _holds_codes(header, rows, column))}
    texts = [column for column in columns if column != ids and (column in named or is_text_column(rows, column))]
    numbers = sorted(set(columns).difference(texts, [ids]))
    if not numbers or len(texts) > limits.MAX_TEXT_COLUMNS:
        raise error_at(rows[0].number, None, "the row holds text where the genes' values were expected.")
    for column in columns:
        check_length(header.cells[column], header.number, column)
    kept = texts if ids is None else [*texts, ids]
    body = read_body(lines, separator, Layout(width, numbers, kept, samples_in_rows=True))
    if ids is None:
        samples = numbered("S", len(body.values))
    else:
        samples = check_samples(body.texts[-1], ((line, ids) for line in body.lines))
    size = len(samples) - is_total(samples[-1], body.values)
    annotations: Columns = {}
    for column, cells in zip(texts, body.texts, strict=False):
        add_column(annotations, header.cells[column] or f"column {column + 1}", cells[:size])
    genes = gene_ids(header.cells[column] for column in numbers)
    return Table(body.values[:size], genes, samples[:size], annotations, remarks=("Read with one sample per row.",))
