"""A matrix as read, with whatever is known about its samples."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from predictor.arrays import Floats, Storage, load_arrays, save_arrays

Columns = dict[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Table:
    values: Floats  # samples x genes, NaN for a gap
    genes: tuple[str, ...]  # in file order, repeats included
    samples: tuple[str, ...]  # unique; empty only inside the reader, while a matrix with no header awaits names
    columns: Columns = field(default_factory=dict)  # name -> each sample's text
    warnings: tuple[str, ...] = ()
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # "data", "labels" -> {"name", "sha256"}
    remarks: tuple[str, ...] = ()  # how the layout was understood; unlike warnings, they call for no action

    def __post_init__(self) -> None:
        # One order in memory (that of most files), so that sums round alike whatever the layout was.
        object.__setattr__(self, "values", np.asfortranarray(self.values, np.float64))

    @classmethod
    def from_frame(cls, frame: Any, labels: Any = None, groups: Any = None, **names: Any) -> "Table":
        """A table from a DataFrame or an array with one row per sample. See `predictor.read.frame.from_frame`."""
        from predictor.read.frame import from_frame

        return from_frame(frame, labels, groups, **names)

    def save(self, file: Storage) -> None:
        header = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "values"}
        save_arrays(file, header, {"values": self.values})

    @classmethod
    def load(cls, file: Storage) -> "Table":
        header, arrays = load_arrays(file)
        header = {name: tuple(value) if isinstance(value, list) else value for name, value in header.items()}
        header["columns"] = {name: tuple(cells) for name, cells in header["columns"].items()}
        return cls(arrays["values"], **header)


def add_column(columns: Columns, name: str, cells: Any) -> None:
    """Add a column, numbering its name if that is taken."""
    unique, number = name, 1
    while unique in columns:
        number += 1
        unique = f"{name} ({number})"
    columns[unique] = tuple(cells)


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    """Names for samples or genes that have none, in text order."""
    return tuple(f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1))
