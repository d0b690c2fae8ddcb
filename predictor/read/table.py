"""A matrix as read, with whatever is known about its samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from predictor.arrays import Array, Floats
from predictor.read.annotations import Columns
from predictor.read.preview import Preview


@dataclass(frozen=True, eq=False)
class Table:
    values: Floats  # samples x genes, NaN for a gap
    genes: tuple[str, ...]  # in file order, repeats included
    samples: tuple[str, ...]  # unique; empty only inside the reader, while a matrix with no header awaits names
    columns: Columns = field(default_factory=dict)  # name -> each sample's text
    warnings: tuple[str, ...] = ()
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # "data", "labels" -> {"name", "sha256"}
    remarks: tuple[str, ...] = ()  # how the layout was understood; unlike warnings, they call for no action
    preview: Preview | None = None  # None for data that came from memory
    undetected: Array | None = None  # samples x genes, true for the gaps written as "Undetermined" or the like

    def __post_init__(self) -> None:
        # One order in memory (that of most files), so that sums round alike whatever the layout was.
        object.__setattr__(self, "values", np.asfortranarray(self.values, np.float64))

    @property
    def n_undetected(self) -> int:
        """How many qPCR wells the file marks in words as not detected."""
        return 0 if self.undetected is None else int(self.undetected.sum())

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        labels: Any = None,
        groups: Any = None,
        *,
        genes: Sequence[Any] | None = None,
        samples: Sequence[Any] | None = None,
    ) -> Table:
        """A table from a DataFrame, an AnnData, an array or a sparse matrix, with one row per sample.

        A DataFrame's text columns and an AnnData's `obs` become sample annotations. `labels` and `groups` are matched
        by position, but a Series is joined by its index, unless that is the default one. `labels` may be a DataFrame.
        """
        from predictor.read.frame import table_parts  # which imports pandas

        return cls(*table_parts(frame, labels, groups, genes, samples))
