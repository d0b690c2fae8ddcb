"""A long table. The page lays out its first rows, and carries the others as data, for its script to find and sort."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

LAID_OUT = 100

Cell = str | tuple[str, str] | None  # a text, a text with a note, or its column's button


class Heading(NamedTuple):
    title: str
    cell_class: str = ""  # the cells of the class "name" head their rows
    note_class: str = ""
    button: str = ""


class Row(NamedTuple):
    cells: Sequence[Cell]
    attributes: Mapping[str, str] = {}


class Listing(NamedTuple):
    id: str
    noun: str  # for one row
    headings: list[Heading]
    rows: list[Row]
    data: Mapping[str, Any] = {}  # more for the script

    @property
    def first_rows(self) -> list[Row]:
        return self.rows[:LAID_OUT]

    @property
    def later_rows(self) -> list[Row]:
        return self.rows[LAID_OUT:]
