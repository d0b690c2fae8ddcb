"""The roles of the sample table's columns, and which columns track the class."""

import numpy as np

from predictor.dataset import Column, Role
from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.options import Options
from predictor.read import Table
from predictor.read.cells import is_number
from predictor.study.columns import find_column, is_declined, levels
from predictor.study.likeness import codes_of
from predictor.study.vocabulary import names_batch, names_quality

_MOST_CODES = 5  # numbers that may stand among words, as in the grades 1, 2, 3 and X
_TRACKING = 0.3  # the share of a class's variance that the column explains; this is a split of about 78 to 22
_LEAST_F = 8  # so that chance seldom reaches it in a small study


def batch_columns(table: Table, options: Options, totals: list[str]) -> list[str]:
    """The columns that the user names, or else the technical ones that vary, with these `totals`."""
    if is_declined(*options.batch_columns):
        return []
    if options.batch_columns:
        return [find_column(table, name, "batch_columns") for name in options.batch_columns]
    technical = [name for name in table.columns if names_batch(name) or names_quality(name) or name in totals]
    return [name for name in technical if len(levels(table.columns[name])) > 1]


def assign(roles: dict[str, Role], name: str, role: Role, field: str) -> None:
    """Give a role that the user chose. A column has only one."""
    if roles.get(name, role) != role:
        raise InputError(f"The column {quote(name)} cannot be both the {roles[name]} and a {role}.", field)
    roles[name] = role


def check_covariate(column: Column) -> None:
    """Refuse a column that is neither numbers nor a few categories."""
    sizes = levels(column.cells)
    words = [level for level in sizes if not is_number(level)]
    if len(sizes) < 2:
        cause = "has fewer than two values among these samples"
    elif words and len(sizes) - len(words) > max(len(words), _MOST_CODES):
        cause = f"mixes numbers with {listing(words, 3)}. Write those as numbers, or leave them blank"
    elif words and len(sizes) > sizes.total() / 2:
        cause = f"has {len(sizes):,} different texts ({listing(sizes, 3)}), too many to be categories"
    else:
        return
    raise InputError(f"The covariate {quote(column.name)} {cause}.", "covariates")


def tracked_classes(column: Column, labels: tuple[str, ...]) -> list[str]:
    """The classes that a column largely gives away."""
    known = np.array(column.cells) != ""
    if known.sum() < 4:
        return []
    numbers = column.numbers
    if numbers is not None and column.is_measurement:
        ranks = np.searchsorted(np.sort(numbers[known]), numbers[known])
        sets = None
    else:
        sets = codes_of([cell for cell in column.cells if cell])
    n_terms = 1 if sets is None else int(sets.max())
    n_free = int(known.sum()) - n_terms - 1
    if not 0 < n_terms < known.sum() / 2:
        return []
    tracked = []
    for name in sorted(set(labels)):
        member = (np.array(labels)[known] == name).astype(float)
        if not member.var():
            continue
        if sets is None:
            left = 1 - np.corrcoef(ranks, member)[0, 1] ** 2
        else:
            left = (member - (np.bincount(sets, member) / np.bincount(sets))[sets]).var() / member.var()
        # Adjusted R squared, since many small batches explain much by chance.
        is_large = 1 - left * (len(member) - 1) / n_free > _TRACKING
        if is_large and (1 - left) * n_free > left * (n_terms + _LEAST_F * np.sqrt(n_terms)):
            tracked.append(name)
    return tracked


def tracking_notes(columns: tuple[Column, ...], labels: tuple[str, ...]) -> list[str]:
    notes = [
        f"The classes are confounded with the {column.role} column {quote(column.name)}: it largely gives away "
        f"{listing(classes)}. The genes count as predictive only if they do better than it does."
        for column in columns
        if column.role in ("batch", "cohort") and (classes := tracked_classes(column, labels))
    ]
    if others := [column.name for column in columns if column.role == "unused" and tracked_classes(column, labels)]:
        notes.append(
            f"The classes also go with {listing(others)}, which the search does not use. To test whether the genes do "
            "better, make a technical column a batch column, and a clinical one a covariate."
        )
    return notes
