"""A labelled study, ready for a search."""

from collections import Counter
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np

from predictor.arrays import Floats, Ints, Storage, load_arrays, save_arrays
from predictor.transforms import apply_transform, choose_transform


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled samples, with their values as read. Genes are put in id order, so row order can never matter."""

    values: Floats  # samples x genes, NaN for a gap
    genes: tuple[str, ...]  # unique
    samples: tuple[str, ...]  # unique
    labels: tuple[str, ...]
    groups: tuple[str, ...] | None = None  # samples of one group stay on one side of every split
    warnings: tuple[str, ...] = ()
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # "data", "labels" -> {"name", "sha256"}
    _transformed: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        values = np.asarray(self.values, np.float64)
        order = sorted(range(len(self.genes)), key=self.genes.__getitem__)
        if order != list(range(len(order))):
            values = values.take(order, axis=1)
        object.__setattr__(self, "values", np.ascontiguousarray(values))
        object.__setattr__(self, "genes", tuple(self.genes[index] for index in order))

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        """Samples per class, in text order."""
        return dict(sorted(Counter(self.labels).items()))

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.class_sizes)

    @cached_property
    def y(self) -> Ints:
        """Each sample's class, as an index into `classes`."""
        return _codes(self.labels, self.classes)

    @cached_property
    def units(self) -> Ints:
        """Each sample's group, numbered from 0 by first appearance. Without groups, every sample is its own."""
        if self.groups is None:
            return np.arange(len(self.samples))
        return _codes(self.groups, tuple(dict.fromkeys(self.groups)))

    @cached_property
    def auto_transform(self) -> str:
        return choose_transform(self.values)

    def transformed(self, transform: str) -> Floats:
        """The values after a transform (not `auto`), computed once. Do not write to them."""
        if transform not in self._transformed:
            self._transformed[transform] = apply_transform(transform, self.values)
        return self._transformed[transform]

    def save(self, file: Storage) -> None:
        header = {item.name: getattr(self, item.name) for item in fields(self) if item.init and item.name != "values"}
        save_arrays(file, header, {"values": self.values})

    @classmethod
    def load(cls, file: Storage) -> "Dataset":
        header, arrays = load_arrays(file)
        header = {name: tuple(value) if isinstance(value, list) else value for name, value in header.items()}
        return cls(arrays["values"], **header)


def _codes(names: tuple[str, ...], order: tuple[str, ...]) -> Ints:
    index = {name: code for code, name in enumerate(order)}
    return np.array([index[name] for name in names], np.int64)
