"""Which annotation holds the classes, which the groups, and which could."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.read import Table, limits
from predictor.read.cells import is_gap, is_number
from predictor.read.names import GROUP_COLUMN, bare, is_named, spelling_key

NO_GROUPS = "none"
_NUMBERED_ID = re.compile(r"([^\W\d]{1,12}[-_ ]?)[0-9]+")


def is_declined(*names: str) -> bool:
    return [name.lower() for name in names] == [NO_GROUPS]


def levels(cells: Sequence[str]) -> Counter[str]:
    """How often each value occurs, whatever its spelling."""
    sizes: Counter[str] = Counter()
    for cell, times in Counter(cells).items():
        if not is_gap(cell):
            sizes[spelling_key(cell)] += times
    return sizes


def find_column(table: Table, name: str, field: str) -> str:
    """The column that the user means, who need not type its case or punctuation."""
    if name in table.columns:
        return name
    matches = [column for column in table.columns if bare(column) == bare(name)]
    if len(matches) == 1:
        return matches[0]
    others = f"The columns are {listing(table.columns, 30)}." if table.columns else "The samples have no annotations."
    raise InputError(f"There is no column called {quote(name)}. {others}", field)


def with_annotations(table: Table, *names: str | None) -> Table:
    """Turn the named "genes" into annotations: classes and patients that are coded as numbers read as genes."""
    for name in names:
        if name and name not in table.columns and table.genes.count(name) == 1 and len(table.genes) > 1:
            index = table.genes.index(name)
            cells = tuple(f"{value:.15g}" for value in table.values[:, index])
            genes = table.genes[:index] + table.genes[index + 1 :]
            values = np.delete(table.values, index, axis=1)
            table = replace(table, values=values, genes=genes, columns=table.columns | {name: cells})
    return table


def class_columns(table: Table) -> list[str]:
    """The columns that could hold classes."""
    return [name for name, cells in table.columns.items() if name != GROUP_COLUMN and _has_classes(name, cells)]


def _has_classes(name: str, cells: Sequence[str]) -> bool:
    sizes = levels(cells)
    if is_named(name, "class"):
        return True
    is_measurement = len(sizes) > 10 and all(map(is_number, sizes))
    return 2 <= len(sizes) <= min(limits.MAX_CLASSES, max(sizes.total() / 2, 2)) and not is_measurement


def choose_class_column(table: Table, name: str | None) -> str | None:
    """The named column, or else the only one that can be meant."""
    if name:
        return find_column(table, name, "class_column")
    usable = [name for name in table.columns if name != GROUP_COLUMN and not is_named(name, "patient", "batch")]
    usable = [name for name in usable if not looks_like_patients(name, table.columns[name])]
    likely = [name for name in class_columns(table) if name in usable]
    for names in (
        [name for name in usable if is_named(name, "class")],
        [name for name in likely if is_named(name, "outcome")],
        likely,
        usable if len(usable) == 1 else [],
    ):
        if names:
            return names[0] if len({table.columns[name] for name in names}) == 1 else None
    return None


def group_columns(table: Table, class_column: str | None) -> list[str]:
    """The columns that could hold groups: several values, some of them shared."""
    sizes = {name: levels(cells) for name, cells in table.columns.items() if name != class_column}
    return [name for name, counts in sizes.items() if name == GROUP_COLUMN or 3 <= len(counts) < counts.total()]


def choose_group_column(table: Table, name: str | None) -> str | None:
    if name is None:
        return GROUP_COLUMN if GROUP_COLUMN in table.columns else None
    return None if name.lower() == NO_GROUPS else find_column(table, name, "group_column")


def looks_like_patients(name: str, cells: Sequence[str]) -> bool:
    """Whether a column is named like a patient id and has repeats, or holds many small sets such as P01, P01, P02."""
    sizes = levels(cells)
    if not 1 < len(sizes) < sizes.total():
        return False
    if is_named(name, "patient"):
        return True
    if is_named(name, "batch", "class", "outcome") or len(sizes) < max(6, sizes.total() / 6):
        return False
    prefixes = {match[1] if (match := _NUMBERED_ID.fullmatch(level)) else None for level in sizes}
    return len(prefixes) == 1 and None not in prefixes
