"""What was read, for `prophet inspect` and the check page."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, TypedDict

import numpy as np

from predictor.biology.ids import GeneMap
from predictor.data_types import DATA_TYPES
from predictor.dataset import Column, Dataset, Role
from predictor.errors import InputError
from predictor.messages import count, listing
from predictor.options import Options
from predictor.read.preview import Preview
from predictor.study import columns
from predictor.study.design import Design, Tables
from predictor.study.roles import tracked_classes

_JSON_KEYS = (
    "n_samples n_genes n_missing samples labels classes value_sum transform warnings "
    "data_type n_groups columns set_aside cohorts"
)


class ColumnSummary(TypedDict):
    name: str
    role: Role
    description: str
    may_be: list[Role]
    tracks_class: bool


class CohortSummary(TypedDict):
    name: str
    n_samples: int
    data_type: str
    transform: str


@dataclass(frozen=True, eq=False)
class Summary:
    n_samples: int
    n_genes: int  # distinct ids
    n_missing: int  # with the values that are codes for a gap
    n_groups: int | None
    samples: tuple[str, ...]
    labels: tuple[str | None, ...] | None  # None for an unlabelled sample, or for all if there is no class column
    classes: dict[str, int]  # including those to be left out
    value_sum: float
    data_type: str
    transform: str  # what `auto` picks
    columns: tuple[ColumnSummary, ...]
    set_aside: dict[str, str]  # column -> why it is no gene
    cohorts: tuple[CohortSummary, ...]
    notes: tuple[str, ...]  # what a search would also report
    problems: tuple[InputError, ...]  # what must be settled before a search
    remarks: tuple[str, ...]  # how the layout was understood
    previews: tuple[Preview, ...]  # a corner of each file
    class_column: str | None
    class_columns: tuple[str, ...]
    group_column: str | None
    group_columns: tuple[str, ...]
    suggested_group: str | None
    needs_spelling_choice: bool
    dataset: Dataset = field(repr=False)  # what `build_dataset` returns if there are no problems

    @property
    def scale(self) -> str:
        """The kind of data, in words."""
        return DATA_TYPES[self.data_type]

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes and the problems. A file without labels is fine to predict from, so that is no warning."""
        return (*self.notes, *(str(problem) for problem in self.problems if problem.field != "labels"))

    def to_dict(self) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in _JSON_KEYS.split()}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}


def describe(tables: Tables, options: Options | None = None, gene_map: GeneMap | None = None) -> Summary:
    """Describe any table, even one that cannot be trained on, or several as the cohorts of one study."""
    design = Design(tables, options or Options(), gene_map)
    table = design.table
    dataset = design.dataset
    class_column = design.column_of("class")
    group_column = design.column_of("group")
    class_columns = _including(columns.class_columns(table), class_column)
    group_columns = _including(columns.group_columns(table, class_column), group_column, design.suggested_group)
    return Summary(
        n_samples=len(table.samples),
        n_genes=len(dataset.genes),
        n_missing=design.matrix.n_missing,
        n_groups=len(set(dataset.groups)) if dataset.groups else None,
        samples=table.samples,
        labels=design.labels,
        classes=dict(sorted(Counter(filter(None, design.labels or ())).items())),
        value_sum=design.matrix.value_sum,
        data_type=dataset.data_type,
        transform=dataset.auto_transform,
        columns=tuple(_column(column, dataset, class_columns, group_columns) for column in dataset.columns),
        set_aside=design.matrix.set_aside,
        cohorts=tuple(_cohort(name, dataset) for name in dataset.cohort_names),
        notes=dataset.warnings,
        problems=tuple(design.problems),
        remarks=tuple(dict.fromkeys(remark for given in design.tables for remark in given.remarks)),
        previews=tuple(given.preview for given in design.tables if given.preview),
        class_column=class_column,
        class_columns=class_columns,
        group_column=group_column,
        group_columns=group_columns,
        suggested_group=design.suggested_group,
        needs_spelling_choice=design.needs_spelling_choice,
        dataset=dataset,
    )


def _including(names: list[str], *chosen: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, [*names, *chosen])))


def _column(
    column: Column, dataset: Dataset, class_columns: tuple[str, ...], group_columns: tuple[str, ...]
) -> ColumnSummary:
    sizes = Counter(filter(None, column.cells))
    numbers = column.numbers
    if numbers is not None and column.is_measurement:
        description = f"numbers from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}"
    else:
        description = f"{count(len(sizes), 'value')}: {listing(sorted(sizes), 3)}" if sizes else "empty"
    has_sets = 1 < len(sizes) <= sizes.total() / 2
    fits: dict[Role, bool] = {
        "class": column.name in class_columns,
        "group": column.name in group_columns,
        "cohort": has_sets and not column.is_measurement,
        "batch": has_sets or column.is_measurement,
        "covariate": has_sets or column.is_measurement,
        "unused": True,
    }
    return ColumnSummary(
        name=column.name,
        role=column.role,
        description=description,
        may_be=[role for role in fits if fits[role] or role == column.role],
        tracks_class=column.role not in ("class", "group") and bool(tracked_classes(column, dataset.labels)),
    )


def _cohort(name: str, dataset: Dataset) -> CohortSummary:
    return CohortSummary(
        name=name,
        n_samples=dataset.columns_of("cohort")[0].cells.count(name),
        data_type=dataset.cohort_types.get(name, dataset.data_type),
        transform=dataset.cohort_transforms.get(name, dataset.auto_transform),
    )
