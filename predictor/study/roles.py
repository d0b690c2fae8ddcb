"""The sample table: every column with its role."""

from collections import Counter
from collections.abc import Mapping, Sequence

from predictor.dataset import Column, Role
from predictor.options import Options
from predictor.read import Table
from predictor.read.cells import is_gap
from predictor.read.names import is_named, spelling_key
from predictor.study.columns import find_column, is_declined, levels


def tidy(cells: Sequence[str]) -> tuple[str, ...]:
    """The empty text for each gap, and the commonest spelling for each value."""
    sizes = Counter(cells)
    usual: dict[str, str] = {}
    for cell in sorted(sizes, key=lambda cell: (-sizes[cell], cell)):
        usual.setdefault(spelling_key(cell), cell)
    renamed = {cell: "" if is_gap(cell) else usual[spelling_key(cell)] for cell in sizes}
    return tuple(renamed[cell] for cell in cells)


def chosen_roles(table: Table, options: Options) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    if not options.batch_columns:
        roles |= {
            name: "batch" for name, cells in table.columns.items() if is_named(name, "batch") and len(levels(cells)) > 1
        }
    elif not is_declined(*options.batch_columns):
        roles |= {find_column(table, name, "batch_columns"): "batch" for name in options.batch_columns}
    roles |= {find_column(table, name, "covariates"): "covariate" for name in options.covariates}
    if options.cohort_column:
        roles[find_column(table, options.cohort_column, "cohort_column")] = "cohort"
    return roles


def sample_table(cells: Mapping[str, Sequence[str]], roles: Mapping[str, Role]) -> tuple[Column, ...]:
    return tuple(Column(name, roles.get(name, "unused"), tidy(column)) for name, column in cells.items())
