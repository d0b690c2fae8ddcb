"""What was read, for `prophet inspect` and the check page."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.options import Options
from predictor.read import Table
from predictor.study import columns
from predictor.study.design import Design
from predictor.study.scale import describe_scale

_JSON_KEYS = "n_samples n_genes n_missing samples labels classes value_sum transform warnings"


@dataclass(frozen=True, eq=False)
class Summary:
    n_samples: int
    n_genes: int  # distinct ids
    n_missing: int
    samples: tuple[str, ...]
    labels: tuple[str | None, ...] | None  # None for an unlabelled sample, or for all if there is no class column
    classes: dict[str, int]  # including those to be left out
    value_sum: float
    transform: str  # what `auto` picks
    scale: str
    notes: tuple[str, ...]  # what a search would also report
    problems: tuple[InputError, ...]  # what must be settled before a search
    remarks: tuple[str, ...]  # how the layout was understood
    class_column: str | None
    class_columns: tuple[str, ...]
    group_column: str | None
    group_columns: tuple[str, ...]
    suggested_group: str | None
    needs_spelling_choice: bool
    dataset: Dataset = field(repr=False)  # what `build_dataset` returns if there are no problems

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes and the problems. A file without labels is fine to predict from, so that is no warning."""
        return (*self.notes, *(str(problem) for problem in self.problems if problem.field != "labels"))

    def to_dict(self) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in _JSON_KEYS.split()}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}


def describe(table: Table, options: Options | None = None) -> Summary:
    """Describe any table, even one that cannot be trained on."""
    design = Design(table, options or Options())
    table, dataset = design.table, design.dataset
    known = ~np.isnan(table.values)
    return Summary(
        n_samples=len(table.samples),
        n_genes=len(dataset.genes),
        n_missing=known.size - int(np.count_nonzero(known)),
        samples=table.samples,
        labels=design.labels,
        classes=dict(sorted(Counter(filter(None, design.labels or ())).items())),
        value_sum=math.fsum(table.values.sum(axis=0, where=known)),
        transform=dataset.auto_transform,
        scale=describe_scale(dataset.values, dataset.auto_transform),
        notes=dataset.warnings,
        problems=tuple(design.problems),
        remarks=table.remarks,
        class_column=design.class_column,
        class_columns=_including(columns.class_columns(table), design.class_column),
        group_column=design.group_column,
        group_columns=_including(
            columns.group_columns(table, design.class_column), design.group_column, design.suggested_group
        ),
        suggested_group=design.suggested_group,
        needs_spelling_choice=design.needs_spelling_choice,
        dataset=dataset,
    )


def _including(names: list[str], *chosen: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, [*names, *chosen])))
