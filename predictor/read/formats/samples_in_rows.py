"""A table with one sample per row, and its annotations in columns among the genes."""

from itertools import chain

from predictor.messages import error_at
from predictor.read import limits
from predictor.read.annotations import Columns, add_column
from predictor.read.body import check_samples, gene_ids, read_body
from predictor.read.cells import is_number
from predictor.read.document import Document
from predictor.read.formats.id_column import gene_column, sample_column, skip_row_numbers
from predictor.read.formats.summary_rows import BELOW_SAMPLES, is_total
from predictor.read.names import bare, is_named, names_annotation, numbered
from predictor.read.plan import Plan
from predictor.read.table import Table


def matches(plan: Plan) -> bool:
    """Told by names alone: a table's shape says nothing, since a study may have more samples than genes."""
    hints = plan.hints
    ids = gene_column(plan)
    samples = sample_column(plan)
    across = [name for column, name in enumerate(plan.names) if column != ids]
    in_header = hints.samples.share(across)
    in_column = hints.samples.share(plan.cells((ids or 0) if samples is None else samples))
    if max(in_header, in_column) > 0.5 and in_header != in_column:
        return in_column > in_header
    n_across = hints.count_genes(across)
    n_down = hints.count_genes(plan.cells(ids or 0))
    if 2 * n_down > len(plan.rows) or 2 * n_across > min(len(across), len(hints.genes)):
        return n_across * len(plan.rows) > n_down * len(across)
    return plan.find(hints.class_column) is not None or _has_sample_headings(plan, ids)


def _has_sample_headings(plan: Plan, ids: int | None) -> bool:
    corner = plan.names[ids or 0]
    if is_named(corner, "gene") and bare(corner) not in ("id", "name", "target"):
        return False
    names_samples = is_named(corner, "sample", "patient")
    telling = plan.named("class", "outcome") if names_samples else plan.named("class")
    if any(column != ids and len(plan.names[column]) > 1 for column in telling):
        return True
    if names_samples and any(column != ids and names_annotation(plan.names[column]) for column in plan.texts):
        return True
    others = plan.free(plan.texts) if names_samples or ids is None else plan.named("class", "outcome")
    return any(has_classes(plan, column) for column in others)


def has_classes(plan: Plan, column: int) -> bool:
    """Whether a column holds a few words, over and over."""
    return column in plan.texts and 1 < len(set(plan.cells(column))) <= len(plan.rows) / 2


def read(document: Document, plan: Plan) -> Table:
    plan.layout = "One sample per row"
    plan.samples_in = "rows"
    plan.ids = sample_column(plan)
    skip_row_numbers(plan)
    coded = [at for at in plan.named("class", "outcome", "patient", "batch", "sample") if _holds_codes(plan, at)]
    classes = plan.find(plan.hints.class_column)
    plan.annotations = plan.free(sorted({*plan.texts, *coded, *([] if classes is None else [classes])}))
    plan.skip(plan.named("quality"), "a quality figure")
    plan.values = {column: plan.names[column] for column in plan.free()}
    if not plan.values or len(plan.annotations) > limits.MAX_TEXT_COLUMNS:
        raise error_at(plan.rows[0].number, None, "the row holds text where the genes' values were expected.")
    longest = max(plan.names, key=len)
    limits.check_length(longest, plan.header.number, plan.names.index(longest))
    body = read_body(document, plan, lambda line: None, {plan.ids or 0: BELOW_SAMPLES})
    if plan.ids is None:
        samples = numbered("S", len(body.values))
    else:
        places = ((line, plan.ids) for line in chain.from_iterable(body.lines))
        samples = check_samples(body.texts[plan.ids], places)
    size = len(samples) - is_total(samples[-1], body.values)
    annotations: Columns = {}
    for column in sorted(plan.annotations):
        add_column(annotations, plan.label(column), body.texts[column][:size])
    return Table(body.values[:size], gene_ids(plan.values.values()), samples[:size], annotations)


def _holds_codes(plan: Plan, column: int) -> bool:
    """Whether a column that is named like an annotation has no fractions, as a gene of that name would."""
    fractions = (cell for cell in plan.cells(column) if is_number(cell) and float(cell.replace(",", ".")) % 1)
    return len(plan.names[column]) > 1 and not any(fractions)
