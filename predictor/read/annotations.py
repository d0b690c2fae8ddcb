"""What is known about each sample, as columns of text."""

from collections.abc import Iterable

Columns = dict[str, tuple[str, ...]]  # name -> each sample's text


def add_column(columns: Columns, name: str, cells: Iterable[str]) -> None:
    """Add a column, numbering its name if that is taken."""
    unique, number = name, 1
    while unique in columns:
        number += 1
        unique = f"{name} ({number})"
    columns[unique] = tuple(cells)
