"""A table under a header, `#NAME` and `#CLASS` lines, or nothing, whichever way round it is."""

from predictor.errors import InputError
from predictor.messages import error_at, quote
from predictor.read.annotations import Columns, add_column
from predictor.read.body import check_width, header_samples, read_body
from predictor.read.cells import Line, Row, is_gap, is_number, usual_width
from predictor.read.document import Document
from predictor.read.formats import genes_in_rows, long, samples_in_rows
from predictor.read.formats.header import Top, read_top, row_name
from predictor.read.formats.summary_rows import STAR_ROWS, control_marks, drop_summary_rows
from predictor.read.hints import Hints, Log
from predictor.read.names import is_named
from predictor.read.plan import Plan
from predictor.read.table import Table
from predictor.read.tags import Tags, tag_columns

_STAR_HEADER = ["gene", "unstranded", "stranded_first", "stranded_second"]  # which STAR itself leaves out


def read(document: Document, hints: Hints, log: Log) -> tuple[Table, Plan]:
    tags = Tags(document.separator)
    top = read_top(document, tags, hints, log)
    if not top.rows:
        raise InputError("there are no rows of values below the header.")
    width = _width(top, tags)
    header = top.header or tags.rows.get("NAME")
    if not header and not tags.rows and width == len(_STAR_HEADER) and top.rows[0].cell(0) == STAR_ROWS[0]:
        header = Row(0, _STAR_HEADER)
    plan = Plan(header if header and header.filled_width == width else Row(0, []), top.rows, width, hints, log)
    may_turn = top.header is not None and not tags.rows and not hints.samples_in
    if may_turn and (keys := long.find_keys(plan)):
        return long.read(document, plan, *keys), plan
    # Olink gives each column several ids, one above the other.
    has_stacked_ids = sum(is_named(row.cell(0), "gene") for row in [plan.header, *top.others]) > 1
    if hints.samples_in == "rows" and not top.header:
        raise InputError("with one sample per row, it needs a header that names the genes.", "samples_in")
    if hints.samples_in == "rows" or (may_turn and has_stacked_ids and hints.samples.share(plan.names) < 0.5):
        return samples_in_rows.read(document, plan), plan
    has_class_row = any(is_named(row.cell(0), "class", "outcome") for row in top.others)
    if may_turn and not has_class_row and samples_in_rows.matches(plan):
        return samples_in_rows.read(document, plan), plan
    return _read_genes_in_rows(document, plan, top, tags), plan


def _read_genes_in_rows(document: Document, plan: Plan, top: Top, tags: Tags) -> Table:
    classes = [row for row in (tags.rows.get("CLASS"), *top.others) if row and row.filled_width == plan.width]
    classes = [row for row in classes if is_named(row.cell(0), "class")]
    labelled = {column for row in classes for column in range(1, plan.width) if not is_gap(row.cell(column))}
    genes_in_rows.assign(plan, labelled if labelled or tags.rows or tags.variables else None)
    commented: list[int] = []

    def on_comment(line: Line) -> None:
        if not tags.add(line) and not commented:
            cells = document.row(line).cells[1:]
            commented.extend([line.number] if len(cells) > 1 and all(map(is_number, cells)) else [])

    body = read_body(document, plan, on_comment, control_marks(plan))
    if commented:
        warning = f"Rows of numbers that start with # were skipped as comments, first at line {commented[0]}."
        plan.log.warnings.append(warning)
    places = list(plan.values)
    columns: Columns = tags.columns(places, plan.width)
    for row in top.others:
        check_width(row, plan.width)
        add_column(columns, row_name(row) or f"line {row.number}", map(row.cell, places))
    genes, samples = genes_in_rows.names(plan, body)
    is_stacked = len(places) == 1 and len(genes) > max(2 * len(set(genes)) - 1, 10) and "text" in plan.skipped.values()
    if is_stacked and not plan.hints.samples_in:
        raise InputError(
            "it has one column of values, and most ids are repeated. If it is a long table, head its columns "
            "'sample', 'gene' and 'value'. If it is one sample, say that the samples are in columns.",
            "samples_in",
        )
    if names := tags.rows.get("NAME"):
        samples = header_samples(names, tag_columns(names, places, plan.width))
    if not columns and not plan.hints.has_labels and not plan.hints.genes and not plan.hints.samples_in:
        _warn_of_classes(plan)
    return drop_summary_rows(Table(body.values.T, genes, samples, columns), plan)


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


def _warn_of_classes(plan: Plan) -> None:
    """A table with no labels but a column of repeated words may be the wrong way round."""
    for column in plan.skipped:
        if samples_in_rows.has_classes(plan, column) and not is_named(plan.names[column], "about gene"):
            plan.log.warnings.append(
                f"The column {quote(plan.label(column))} holds text, so it was not read as a sample. If it holds the "
                "classes of samples in rows, name it as the class column."
            )
            return
