"""A labelled study, ready for a search."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints, Storage, load_arrays, save_arrays
from predictor.data_types import MOST_FAILED, choose_transform, has_detection_limit, judge_data_type
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.transforms import apply_transform, fill_floors, undetected_level

Role = Literal["class", "group", "cohort", "batch", "covariate", "unused"]

SMALLEST_CLASS = 3
_MOST_CODES = 10
_MOST_BATCHES = 100
_OFTEN_MISSING = 0.2
_RARELY_MISSING = 0.02
_FLOOR_ERRORS = 3.5  # binomial standard errors above the usual share of gaps


class Column(NamedTuple):
    """One column of the sample table. A gap is the empty text, and each category has one spelling."""

    name: str
    role: Role
    cells: tuple[str, ...]

    def subset(self, samples: Iterable[int]) -> Column:
        return self._replace(cells=tuple(self.cells[sample] for sample in samples))

    @property
    def numbers(self) -> Floats | None:
        """The cells as numbers, with NaN for a gap, or None if any is a word."""
        try:
            return np.array([float(cell.replace(",", ".") or "nan") for cell in self.cells])
        except ValueError:
            return None

    @property
    def is_measurement(self) -> bool:
        """Whether the cells are amounts, such as a read total, and not codes, such as the numbers of plates."""
        numbers = self.numbers
        if numbers is None:
            return False
        n_distinct = len(set(self.cells) - {""})
        # Chips and dates have long whole numbers, and a study may have dozens of them.
        may_be_ids = self.role == "batch" and not (numbers % 1 > 0).any()
        return n_distinct > min(_MOST_BATCHES if may_be_ids else _MOST_CODES, len(self.cells) / 2)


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
    columns: tuple[Column, ...] = ()
    data_type: str = "auto"  # judged from the values if left so; with cohorts of several kinds, the largest one's
    auto_transform: str = "auto"  # what follows from `data_type`
    reference_genes: tuple[str, ...] = ()
    cohort_types: dict[str, str] = field(default_factory=dict)  # by cohort name; empty if all cohorts are alike
    cohort_transforms: dict[str, str] = field(default_factory=dict)  # likewise
    _transformed: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)
    _floors: dict[str, dict[str, float]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        values = np.asarray(self.values, np.float64)
        order = sorted(range(len(self.genes)), key=self.genes.__getitem__)
        if order != list(range(len(order))):
            values = values.take(order, axis=1)
        object.__setattr__(self, "values", np.ascontiguousarray(values))
        object.__setattr__(self, "genes", tuple(self.genes[index] for index in order))
        object.__setattr__(self, "data_type", judge_data_type(values, self.data_type))
        if self.auto_transform == "auto":
            transform = choose_transform(values, self.data_type, bool(self.reference_genes))
            object.__setattr__(self, "auto_transform", transform)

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

    def columns_of(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == role)

    @cached_property
    def cohort_names(self) -> tuple[str, ...]:
        """In text order; none if the study has no cohort column."""
        return tuple(sorted({cell for column in self.columns_of("cohort") for cell in column.cells}))

    @cached_property
    def cohorts(self) -> Ints | None:
        """Each sample's cohort, as an index into `cohort_names`."""
        return _codes(self.columns_of("cohort")[0].cells, self.cohort_names) if self.cohort_names else None

    @cached_property
    def reference_columns(self) -> list[int]:
        return [self.genes.index(gene) for gene in self.reference_genes]

    def transformed(self, transform: str) -> Floats:
        """The values after a transform, computed once. Do not write to them.

        `auto_transform`, like `auto`, gives each cohort its own. Another transform comes on top of those.
        """
        transform = self.auto_transform if transform == "auto" else transform
        if transform not in self._transformed:
            values = self._transform(transform)
            floors = self._find_floors(values) if transform == self.auto_transform else {}
            if floors:
                values = values.copy()
                fill_floors(values, self.genes, floors)
            self._floors[transform] = floors
            self._transformed[transform] = values
        return self._transformed[transform]

    def floors(self, transform: str) -> dict[str, float]:
        """The genes whose gaps mean "too little to detect", with the value that `transformed` gives those gaps."""
        self.transformed(transform)
        return self._floors[self.auto_transform if transform == "auto" else transform]

    def _find_floors(self, transformed: Floats) -> dict[str, float]:
        """A failed well can be any gene's, but a gene that is missing far more often than the others is often off."""
        if self.cohorts is not None or not has_detection_limit(self.values, self.data_type):
            return {}
        floor = undetected_level(self.auto_transform, bool(self.reference_genes))
        if np.mean(~(self.values > 0)) > MOST_FAILED:
            return dict.fromkeys(self.genes, floor)
        shares = np.isnan(transformed).mean(axis=0)
        usual = max(float(np.median(shares)), _RARELY_MISSING)
        least = usual + _FLOOR_ERRORS * np.sqrt(usual * (1 - usual) / len(transformed))
        often_off = np.flatnonzero((shares >= max(least, _OFTEN_MISSING)) & (shares < 1))
        return {self.genes[gene]: floor for gene in often_off}

    def _transform(self, transform: str) -> Floats:
        if not self.cohort_transforms:
            return apply_transform(transform, self.values, self.reference_columns)
        if transform != self.auto_transform:
            return apply_transform(transform, self.transformed("auto"), self.reference_columns)
        result = np.empty(self.values.shape)
        for code, name in enumerate(self.cohort_names):
            rows = self.cohorts == code
            result[rows] = apply_transform(self.cohort_transforms[name], self.values[rows], self.reference_columns)
        return result

    def subset(self, rows: Sequence[int] | Array) -> Dataset:
        """These samples, given by index or by a mask. Each cohort keeps its kind of data and its transform."""
        indices = np.arange(len(self.samples))[np.asarray(rows)].tolist()

        def pick(cells: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(cells[index] for index in indices)

        part = replace(
            self,
            values=self.values[indices],
            samples=pick(self.samples),
            labels=pick(self.labels),
            groups=pick(self.groups) if self.groups else None,
            columns=tuple(column.subset(indices) for column in self.columns),
        )
        return part.with_scales(self.cohort_types, self.cohort_transforms) if self.cohort_types else part

    def with_scales(self, types: dict[str, str], transforms: dict[str, str]) -> Dataset:
        """With these kinds of data and transforms, by cohort name. The largest cohort's stand for the whole."""
        largest = max(self.cohort_names, key=self.columns_of("cohort")[0].cells.count)
        differ = len({(types[name], transforms[name]) for name in self.cohort_names}) > 1
        return replace(
            self,
            data_type=types[largest],
            auto_transform=transforms[largest],
            cohort_types={name: types[name] for name in self.cohort_names if differ},
            cohort_transforms={name: transforms[name] for name in self.cohort_names if differ},
        )

    def check_classes(self, positive: str | None = None) -> None:
        """Raise `InputError` unless there are two classes, each of enough samples and groups, and `positive` is one."""
        if len(self.classes) < 2:
            message = f"There is only one class, {listing(self.classes)}. A predictor needs two or more."
            raise InputError(message, "class_column")
        if small := _too_small(Counter(self.labels), "sample"):
            raise InputError(f"{small} Correct the labels, or leave such a class out.", "leave_out")
        if positive is not None and positive not in self.classes:
            raise InputError(f"The positive class {quote(positive)} is not one of {listing(self.classes)}.", "positive")
        members = set(zip(self.labels, self.units.tolist(), strict=True))
        if small := _too_small(Counter(label for label, _ in members), "group"):
            if named := self.columns_of("group"):
                raise InputError(f"{small} The groups come from the column {quote(named[0].name)}.", "group_column")
            raise InputError(f"{small} Replicates count as one group.", "leave_out")

    def save(self, file: Storage) -> None:
        header = {item.name: getattr(self, item.name) for item in fields(self) if item.init and item.name != "values"}
        save_arrays(file, header, {"values": self.values})

    @classmethod
    def load(cls, file: Storage) -> Dataset:
        header, arrays = load_arrays(file)
        header = {name: tuple(value) if isinstance(value, list) else value for name, value in header.items()}
        header["columns"] = tuple(Column(name, role, tuple(cells)) for name, role, cells in header.get("columns", ()))
        return cls(arrays["values"], **header)


def _codes(names: tuple[str, ...], order: tuple[str, ...]) -> Ints:
    index = {name: code for code, name in enumerate(order)}
    return np.array([index[name] for name in names], np.int64)


def _too_small(sizes: Counter[str], noun: str) -> str | None:
    """A sentence that names the classes with too few samples or groups, if there are any."""
    small = [f"{quote(label)} has {size}" for label, size in sorted(sizes.items()) if size < SMALLEST_CLASS]
    return f"A class needs at least {count(SMALLEST_CLASS, noun)}, but {', '.join(small)}." if small else None
