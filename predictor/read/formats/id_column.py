"""Which column names the rows."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from predictor.read.cells import is_gap
from predictor.read.names import is_named, names_annotation, series
from predictor.read.plan import NO_IDS, Plan

_INDEX_HEADINGS = ("", "X", "Unnamed: 0", "...1", "index")


def gene_column(plan: Plan) -> int | None:
    """The one that was asked for, or holds most of a predictor's genes, or is the first that looks like ids."""
    if (given := plan.given_ids()) is not None:
        return given
    columns = candidates(plan, "gene")

    def merit(column: int) -> tuple[bool, bool, bool, bool]:
        name = plan.names[column]
        is_headed = is_named(name, "gene")
        # Row numbers have gaps once a table was filtered, but so have Entrez ids.
        is_index = column not in plan.texts and name in _INDEX_HEADINGS and bool(plan.named("gene"))
        is_varied = _distinct_share(plan, column) > 0.5 or (is_headed and column == 0)
        is_passed_over = is_index or is_named(name, "no id")
        return is_varied, not _counts_rows(plan, column), not is_passed_over, is_headed or column == columns[0]

    ranked = sorted(columns, key=merit, reverse=True)
    if ranked and 0 not in columns and not merit(ranked[0])[0] and not plan.named("gene"):
        return None  # a few words over and over, after a first column of values
    return max(ranked, key=lambda column: plan.hints.count_genes(plan.cells(column)), default=None)


def pick_ids(plan: Plan, columns: Iterable[int]) -> None:
    """The first of these columns, as a format says, unless another is asked for or fits a predictor."""
    others = plan.free(columns)
    given = plan.given_ids()
    fitting = max(others, key=lambda column: plan.hints.count_genes(plan.cells(column)), default=0)
    plan.ids = fitting if given is None else given
    plan.skip(others, "about the genes")


def sample_column(plan: Plan) -> int | None:
    """The one that was asked for, or holds the names in the sample sheet, or is the first that looks like ids."""
    if plan.hints.id_column:
        return plan.given_ids() if plan.hints.id_column != NO_IDS or plan.find(NO_IDS) else None
    classes = plan.find(plan.hints.class_column)
    columns = [
        column
        for column in candidates(plan, "sample", "patient")
        if column != classes and plan.names[column] not in plan.hints.genes
    ]

    def merit(column: int) -> tuple[bool, bool, bool, bool]:
        is_distinct = _distinct_share(plan, column) == 1
        is_listed = is_distinct and plan.hints.samples.share(plan.cells(column)) > 0.5
        return is_listed, is_distinct, not _counts_rows(plan, column), is_named(plan.names[column], "sample")

    def could_name(column: int) -> bool:
        name = plan.names[column]
        if is_named(name, "sample"):
            return True
        if names_annotation(name) or is_named(name, "no id"):
            return is_named(name, "patient", "run") and _distinct_share(plan, column) == 1
        if column not in plan.texts and _is_count(plan, column):
            return False
        return _distinct_share(plan, column) > (0.8 if column < 2 else 0.99)

    return max(filter(could_name, columns), key=merit, default=None)


def skip_row_numbers(plan: Plan) -> None:
    """Those before the ids. Under a blank corner, any numbers are row numbers."""
    before = [column for column in range(min(plan.ids or 0, 3)) if column not in plan.texts]
    before = [column for column in before if column != plan.find(plan.hints.class_column)]
    is_index = [plan.names[column] in _INDEX_HEADINGS or _counts_rows(plan, column) for column in before]
    plan.skip(compress(before, is_index if any(plan.names) else []), "row numbers")


def candidates(plan: Plan, *kinds: str) -> list[int]:
    """Text, columns with such a heading, and the first column unless it holds values."""
    columns = {*plan.texts, *plan.named(*kinds), *([] if _holds_values(plan) else [0])}
    return [column for column in plan.free(sorted(columns)) if any(plan.cells(column))]


def _holds_values(plan: Plan) -> bool:
    """Ids may be numbers, even fractions (masses), but then the first column's heading is not like the next."""
    numbers, name = plan.numbers[:, 0], plan.names[0]
    if np.isinf(numbers).any():
        return False
    is_fractional = 2 * sum(not (cell.isdecimal() or is_gap(cell)) for cell in plan.cells(0)) > len(numbers)
    has_id_heading = any(plan.names) and (not name or is_named(name, "mass"))
    is_like_the_next = series(name) is not None and series(name) == series(plan.header.cell(1)) != "0"
    return is_like_the_next or (is_fractional and not has_id_heading)


def _is_count(plan: Plan, column: int) -> bool:
    """Whether a column of whole numbers is one more gene: in no order, not known by name, and among other counts."""
    name = plan.names[column]
    if name in _INDEX_HEADINGS or is_named(name, "gene") or plan.hints.samples.share(plan.cells(column)) > 0.5:
        return False
    own = plan.numbers[:, column]
    others = plan.numbers[:, column + 1 :]
    others = others[np.isfinite(others)]
    are_counts = len(others) > 0 and not (others % 1).any()
    return bool(are_counts and (own[1:] < own[:-1]).any() and own.min() <= others.max())


def _distinct_share(plan: Plan, column: int) -> float:
    return len(set(plan.cells(column)) - {""}) / len(plan.rows)


def _counts_rows(plan: Plan, column: int) -> bool:
    return any(plan.cells(column) == [str(start + row) for row in range(len(plan.rows))] for start in (0, 1))
