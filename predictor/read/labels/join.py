"""Joining annotations to a matrix by the samples' names."""

from collections.abc import Sequence
from dataclasses import replace

from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read.annotations import Columns
from predictor.read.matching import match_names
from predictor.read.table import Table


def join(table: Table, names: Sequence[str], columns: Columns) -> Table:
    """The table with these columns in place of its own. A sample that is not among `names` gets blanks."""
    row_of = {name: row for row, name in enumerate(names)}
    matches = match_names(table.samples, row_of)
    if not matches:
        raise no_match(names, table)
    warnings = table.warnings
    if near := [(sample, name) for sample, name in matches.items() if sample != name]:
        warnings += (
            f"{count(len(near), 'sample')} had a slightly different name in the labels file: "
            f"{quote(near[0][0])} was taken to be {quote(near[0][1])}.",
        )
    rows = [row_of[matches[sample]] if sample in matches else None for sample in table.samples]
    joined = {name: tuple("" if row is None else cells[row] for row in rows) for name, cells in columns.items()}
    return replace(table, columns=joined, warnings=warnings)


def no_match(names: Sequence[str], table: Table) -> InputError:
    return InputError(
        f"it names none of the matrix's samples. It has {listing(names, 3)}, "
        f"and the matrix has {listing(table.samples, 3)}."
    )
