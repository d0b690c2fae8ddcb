"""The known classes and groups of new samples, for an external validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.messages import listing, quote
from predictor.read import Table
from predictor.read.cells import is_gap
from predictor.read.names import GROUP_COLUMN, spelling_key
from predictor.study import columns
from predictor.study.groups import declared_pairs
from predictor.study.likeness import Likeness
from predictor.study.patients import patients_in_names
from predictor.study.replicates import connect, replicate_pairs
from predictor.study.vocabulary import names_patient

Labels = tuple[str | None, ...]

CHOOSE_CLASSES = "To validate the calls, choose the column that holds the classes"


class Truth(NamedTuple):
    labels: Labels | None  # spelt as the predictor spells its classes
    notes: list[str]
    choices: tuple[str, ...] = ()  # the columns that might hold the classes, if none could be chosen


def find_truth(table: Table, name: str | None, classes: Sequence[str], covariates: Sequence[str]) -> Truth:
    taken = set(map(spelling_key, covariates))
    free = replace(
        table, columns={key: cells for key, cells in table.columns.items() if spelling_key(key) not in taken}
    )
    column = columns.find_column(table, name, "class_column") if name else _class_column(free, classes)
    if column is None:
        choices = tuple(columns.class_columns(free))
        return Truth(None, [f"{CHOOSE_CLASSES}: {listing(choices)}."] if choices else [], choices)
    labels = respelt(table.columns[column], classes)
    notes = [f"The true classes were taken from the column {quote(column)}."] if len(table.columns) > 1 else []
    if unknown := sorted({label for label in labels if label and label not in classes}):
        notes.append(
            f"Samples labelled {listing(unknown)} do not count in the validation, since the predictor knows only "
            f"{listing(classes)}."
        )
    return Truth(labels, notes)


def _class_column(table: Table, classes: Sequence[str]) -> str | None:
    """The one column that uses the predictor's class names, or else the one that training would pick."""
    usual = columns.choose_class_column(table, None)
    fitting = [name for name, cells in table.columns.items() if _fits(respelt(cells, classes), classes)]
    # Codes such as 0 and 1 could stand for anything, so a column of them is not picked on that alone.
    if usual in fitting or not fitting or all(name.isdigit() for name in classes):
        return usual
    return fitting[0] if len({table.columns[name] for name in fitting}) == 1 else None


def _fits(labels: Labels, classes: Sequence[str]) -> bool:
    return 2 * sum(label in classes for label in labels) > sum(label is not None for label in labels)


def respelt(cells: Sequence[str], classes: Sequence[str]) -> Labels:
    keys = Counter(map(spelling_key, classes))
    spellings = {spelling_key(name): name for name in classes if keys[spelling_key(name)] == 1}
    return tuple(None if is_gap(cell) else spellings.get(spelling_key(cell), cell) for cell in cells)


def find_units(table: Table, labels: Labels | None, values: Floats) -> Ints:
    """Patients and replicates count once in a validation's interval. Grouping can only widen it, so nobody is asked."""
    if labels is None:
        return np.arange(len(table.samples))
    classes = [label or "" for label in labels]
    pairs = replicate_pairs(values, classes)
    pairs += declared_pairs(patients_in_names(table.samples, classes, Likeness(values, classes)) or ())
    for name, cells in table.columns.items():
        if name == GROUP_COLUMN or names_patient(name) or columns.looks_like_patients(name, cells):
            pairs += declared_pairs(cells)
    return np.unique(connect(len(labels), pairs), return_inverse=True)[1]
