"""A table with one gene per row, under a header, `#NAME` and `#CLASS` lines, or nothing.

This covers R's and pandas' output, featureCounts, htseq and Babelomics.
"""

from collections.abc import Iterator

from predictor.errors import InputError
from predictor.messages import count, error_at, listing, quote
from predictor.read.body import Layout, check_width, gene_ids, header_samples, read_body
from predictor.read.cells import Line, Row, is_gap, is_number, usual_width
from predictor.read.document import Document
from predictor.read.formats import samples_in_rows
from predictor.read.formats.columns import are_numbered_alike, id_column, is_text_column
from predictor.read.formats.counts import drop_summary_rows
from predictor.read.formats.header import Top, read_top
from predictor.read.hints import Hints
from predictor.read.names import is_named
from predictor.read.table import Table, add_column
from predictor.read.tags import Tags, tag_columns


def read(document: Document, hints: Hints) -> Table:
    tags = Tags(document.separator)
    top = read_top(document, tags, hints)
    if not top.rows:
        raise InputError("there are no rows of values below the header.")
    skipped: list[int] = []
    lines = _value_lines(document, tags, skipped)
    if top.header and not tags.rows and not top.annotations and samples_in_rows.matches(top.header, top.rows, hints):
        return samples_in_rows.read(lines, document.separator, top.header, top.rows, hints)

    layout = _layout(top, tags, hints)
    body = read_body(lines, document.separator, layout)
    columns = tags.columns(layout.numbers, layout.width)
    for row in top.annotations:
        check_width(row, layout.width)
        add_column(columns, row.cells[0], map(row.cell, layout.numbers))
    warnings, remarks = _about_text_columns(top, layout, hints.has_labels or bool(columns))
    if skipped:
        warnings += (f"Rows of numbers that start with # were skipped as comments, first at line {skipped[0]}.",)
    samples = _samples(top, tags, layout)
    return drop_summary_rows(Table(body.values.T, gene_ids(body.texts[0]), samples, columns, warnings, remarks=remarks))


def _value_lines(document: Document, tags: Tags, skipped: list[int]) -> Iterator[Line]:
    """The lines that are no comments. Comments that look like genes are noted in `skipped`."""
    for line in document:
        if not line.is_comment:
            yield line
        elif not tags.add(line) and not skipped:
            cells = document.row(line).cells[1:]
            if len(cells) > 1 and all(map(is_number, cells)):
                skipped.append(line.number)


def _layout(top: Top, tags: Tags, hints: Hints) -> Layout:
    width = _width(top, tags)
    names = top.header or tags.rows.get("NAME")
    names = names if names and names.filled_width == width else Row(0, [])
    ids = id_column(names, top.rows)
    if ids is None:
        cause = f"expected a gene's id, but {quote(top.rows[0].cell(0))} looks like a value. Put the ids first."
        raise error_at(top.rows[0].number, 0, cause)

    classes = tags.rows.get("CLASS", Row(0, []))

    def is_text(column: int) -> bool:
        name, before = names.cell(column), names.cell(column - 1)
        if is_named(name, "about gene") or (is_named(name, "position") and is_named(before, "about gene", "position")):
            return True
        # A column that is known to be a sample is no description, however bad its values.
        has_label = classes.filled_width == width and not is_gap(classes.cell(column))
        is_sample = has_label or name in hints.samples or _is_one_of_a_series(name, names)
        return not is_sample and is_text_column(top.rows, column)

    start, stop = (ids + 1, width) if ids < 2 else (0, width)
    while start < stop and is_text(start):
        start += 1
    while start < stop and is_text(stop - 1):
        stop -= 1
    if start >= stop or start <= ids < stop:
        row = top.rows[0]
        cause = f"expected a gene's id and then its values, but found {listing(row.cells, 4)}."
        raise error_at(row.number, None, f"{cause} Is this the expression matrix?")
    return Layout(width, range(start, stop), (ids,))


def _is_one_of_a_series(name: str, header: Row) -> bool:
    return 2 * sum(are_numbered_alike(name, other) for other in header.cells) > max(header.filled_width, 2)


def _width(top: Top, tags: Tags) -> int:
    """The header's width if there is one; else that of most rows, less the columns that are empty in all."""
    if top.header:
        unnamed = top.header.filled_width
        if unnamed < len(top.header.cells) and all(row.cell(unnamed) for row in top.rows):
            raise error_at(top.header.number, unnamed, "the column has no name.")
        return top.header.filled_width
    usual = usual_width(top.rows)
    widest = max(row.filled_width for row in (*top.rows, *tags.rows.values()) if len(row.cells) <= usual)
    stated = max((row.filled_width for row in tags.rows.values()), default=0)
    widths = [row.filled_width for row in top.rows]
    if stated in widths and widths.count(stated) >= sum(width > stated for width in widths):
        return stated
    return widest


def _samples(top: Top, tags: Tags, layout: Layout) -> tuple[str, ...]:
    if names := tags.rows.get("NAME"):
        return header_samples(names, tag_columns(names, layout.numbers, layout.width))
    return header_samples(top.header, layout.numbers) if top.header else ()


def _about_text_columns(top: Top, layout: Layout, has_labels: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Warnings and remarks."""
    unused = [at for at in range(1, layout.width) if at not in layout.numbers and at not in layout.texts]
    if not unused:
        return (), ()
    names = {column: top.header.cell(column) if top.header else f"column {column + 1}" for column in unused}
    remark = f"Not samples, but notes on the genes: {count(len(unused), 'column')}, {listing(names.values())}."
    warnings = tuple(
        f"The column {quote(name)} holds text, so it was not read as a sample. If it holds the classes of samples "
        "in rows, name it as the class column."
        for column, name in names.items()
        if not is_named(name, "about gene", "position")
        and (column > layout.numbers[-1] or (not has_labels and samples_in_rows.has_classes(top.rows, column)))
    )
    return warnings[:3], (remark,)
