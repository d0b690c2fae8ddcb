"""Labels in a file of their own, one form per file here."""

from dataclasses import replace

from predictor.errors import InputError
from predictor.read.annotations import Columns
from predictor.read.cells import Line
from predictor.read.labels import cls, listed, sheet, tagged
from predictor.read.names import CLASS_COLUMN, is_named
from predictor.read.table import Table

_REPLACED = "class in the data file"


def add_labels(table: Table, lines: list[Line], cls_codes: str | None) -> Table:
    """The table with the labels file's columns, which go before the matrix's own."""
    filled = [line for line in lines if not line.is_blank]
    if not filled:
        raise InputError("it is empty.")
    if cls.matches(filled):
        labelled = replace(table, columns=cls.read(filled, len(table.values), cls_codes))
    elif tagged.matches(filled):
        labelled = tagged.read(filled, table)
    elif listed.matches(filled, table):
        labelled = replace(table, columns=listed.read(lines, len(table.values)))
    else:
        labelled = sheet.read(lines, table)
    return replace(labelled, columns=_merged(labelled.columns, table.columns))


def _merged(new: Columns, old: Columns) -> Columns:
    kept = {name: cells for name, cells in old.items() if name not in new}
    brings_classes = not all(is_named(name, "patient", "batch") or name.startswith("#") for name in new)
    if CLASS_COLUMN in old and brings_classes and old[CLASS_COLUMN] not in new.values():
        # Two sets of classes: the matrix's must not win just by its name.
        kept.pop(CLASS_COLUMN, None)
        kept[_REPLACED] = old[CLASS_COLUMN]
    return new | kept
