"""Which annotation holds the classes, which the groups, and which could."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.options import Options
from predictor.read import Table, limits
from predictor.read.annotations import add_column
from predictor.read.cells import is_gap, is_number
from predictor.read.names import CLASS_COLUMN, GROUP_COLUMN, bare, is_named, spelling_key
from predictor.study.vocabulary import names_batch

_NUMBERED_ID = re.compile(r"([^\W\d]{1,12}[-_ ]?)[0-9]+")


def is_declined(*names: str) -> bool:
    return [name.lower() for name in names] == ["none"]


def levels(cells: Sequence[str]) -> Counter[str]:
    """How often each value occurs, whatever its spelling."""
    sizes: Counter[str] = Counter()
    for cell, times in Counter(cells).items():
        if not is_gap(cell):
            sizes[spelling_key(cell)] += times
    return sizes


def tidy(cells: Sequence[str]) -> tuple[str, ...]:
    """The empty text for each gap, and the commonest spelling for each value."""
    sizes = Counter(cells)
    usual: dict[str, str] = {}
    for cell in sorted(sizes, key=lambda cell: (-sizes[cell], cell)):
        usual.setdefault(spelling_key(cell), cell)
    renamed = {cell: "" if is_gap(cell) else usual[spelling_key(cell)] for cell in sizes}
    return tuple(renamed[cell] for cell in cells)


def matching_column(table: Table, name: str) -> str | None:
    """The column that the user means, who need not type its case or punctuation."""
    matches = [name] if name in table.columns else [column for column in table.columns if bare(column) == bare(name)]
    return matches[0] if name and len(matches) == 1 else None


def find_column(table: Table, name: str, field: str) -> str:
    if match := matching_column(table, name):
        return match
    others = f"The columns are {listing(table.columns, 30)}." if table.columns else "The samples have no annotations."
    raise InputError(f"There is no column called {quote(name)}. {others}", field)


def with_annotations(table: Table, *names: str | None) -> Table:
    """Turn the named "genes" into annotations: classes, patients and ages that are numbers read as genes."""
    wanted = [name for name in names if name and name not in table.columns and table.genes.count(name) == 1]
    indices = sorted({table.genes.index(name) for name in wanted})
    return as_annotations(table, indices)[0] if len(indices) < len(table.genes) else table


def as_annotations(table: Table, indices: list[int]) -> tuple[Table, list[str]]:
    """The table with these columns of its values among the annotations, and their names there."""
    if not indices:
        return table, []
    columns = dict(table.columns)
    for index in indices:
        cells = ("" if np.isnan(value) else f"{value:.15g}" for value in table.values[:, index])
        add_column(columns, table.genes[index], cells)
    kept = np.delete(np.arange(len(table.genes)), indices)
    moved = replace(
        table,
        values=table.values[:, kept],
        genes=tuple(table.genes[index] for index in kept),
        columns=columns,
        undetected=None if table.undetected is None else table.undetected[:, kept],
    )
    return moved, list(columns)[len(table.columns) :]


def spoken_for(options: Options) -> list[str]:
    """The columns that the user gave another role than the class."""
    names = options.group_column, options.cohort_column, *options.covariates, *options.batch_columns
    return [name for name in names if name]


def class_columns(table: Table) -> list[str]:
    """The columns that could hold classes."""
    return [name for name, cells in table.columns.items() if name != GROUP_COLUMN and _has_classes(name, cells)]


def _has_classes(name: str, cells: Sequence[str]) -> bool:
    sizes = levels(cells)
    if is_named(name, "class"):
        return True
    is_measurement = len(sizes) > 10 and all(map(is_number, sizes))
    return 2 <= len(sizes) <= min(limits.MAX_CLASSES, max(sizes.total() / 2, 2)) and not is_measurement


def choose_class_column(table: Table, name: str | None, taken: Sequence[str] = ()) -> str | None:
    """The named column, or else the only one that can be meant."""
    if name:
        return find_column(table, name, "class_column")
    barred = {GROUP_COLUMN, *(matching_column(table, name) for name in taken)}
    barred -= {CLASS_COLUMN}
    usable = [name for name in table.columns if name not in barred and not is_named(name, "patient")]
    usable = [name for name in usable if not names_batch(name)]
    usable = [name for name in usable if not looks_like_patients(name, table.columns[name])]
    likely = [name for name in class_columns(table) if name in usable]
    for names in (
        [name for name in usable if is_named(name, "class")],
        [name for name in likely if is_named(name, "outcome")],
        [name for name in likely if is_named(name.partition(" ")[0], "class") and _others_are_codes(table, name)],
        likely,
        usable if len(usable) == 1 else [],
    ):
        if names:
            return names[0] if len({table.columns[name] for name in names}) == 1 else None
    return None


def _others_are_codes(table: Table, chosen: str) -> bool:
    """As when the matrix has a #CLASS line, and the sample sheet adds several clinical facts in numbers."""
    others = [name for name in class_columns(table) if name != chosen]
    return len(others) > 1 and all(is_number(level) for name in others for level in levels(table.columns[name]))


def group_columns(table: Table, class_column: str | None) -> list[str]:
    """The columns that could hold groups: several values, some of them shared."""
    sizes = {name: levels(cells) for name, cells in table.columns.items() if name != class_column}
    return [name for name, counts in sizes.items() if name == GROUP_COLUMN or 3 <= len(counts) < counts.total()]


def choose_group_column(table: Table, name: str | None) -> str | None:
    if name is None:
        return GROUP_COLUMN if GROUP_COLUMN in table.columns else None
    return None if is_declined(name) else find_column(table, name, "group_column")


def looks_like_patients(name: str, cells: Sequence[str]) -> bool:
    """Whether a column is named like a patient id and has repeats, or holds many small sets such as P01, P01, P02."""
    sizes = levels(cells)
    if not 1 < len(sizes) < sizes.total():
        return False
    if is_named(name, "patient"):
        return True
    if names_batch(name) or is_named(name, "class", "outcome") or len(sizes) < max(6, sizes.total() / 6):
        return False
    prefixes = {match[1] if (match := _NUMBERED_ID.fullmatch(level)) else None for level in sizes}
    return len(prefixes) == 1 and None not in prefixes
