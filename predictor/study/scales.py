"""Cohorts on scales of their own, and whether a transform suits the values."""

from collections.abc import Sequence

import numpy as np

from predictor.arrays import Floats
from predictor.data_types import DATA_TYPES, choose_transform, some_samples
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.messages import quote
from predictor.options import Options
from predictor.transforms import FLOORS, RELATIVE

_LARGE_SHARE = 0.2
_ON_ANY_SCALE = ("none", "rank", "centre")  # these may follow each cohort's own transform


def with_cohort_scales(dataset: Dataset, data_types: Sequence[str]) -> Dataset:
    """The dataset with a kind of data and a transform for each cohort, where they differ. Each sample has a type."""
    types = {}
    transforms = {}
    for code, name in enumerate(dataset.cohort_names):
        rows = np.flatnonzero(dataset.cohorts == code).tolist()
        if len({data_types[row] for row in rows}) > 1:
            raise InputError(f"The cohort {quote(name)} spans files with different kinds of data.", "cohort_column")
        types[name] = data_types[rows[0]]
        transforms[name] = choose_transform(dataset.values[rows], types[name], bool(dataset.reference_genes))
    return dataset.with_scales(types, transforms) if types else dataset


def check_transform(dataset: Dataset, options: Options) -> list[str]:
    """Notes on what the transform will do to the values. Raises `InputError` if it cannot serve all cohorts."""
    transform = dataset.auto_transform if options.transform == "auto" else options.transform
    if dataset.cohort_transforms:
        if transform not in (dataset.auto_transform, *_ON_ANY_SCALE):
            raise InputError("The cohorts are on different scales, so leave the transform automatic.", "transform")
        kinds = "; ".join(f"{quote(name)}: {DATA_TYPES[kind]}" for name, kind in dataset.cohort_types.items())
        notes = [f"Each cohort is transformed as its own values ask. {kinds}."]
        for code, name in enumerate(dataset.cohort_names):
            flattened = _flattening_note(dataset.values[dataset.cohorts == code], dataset.cohort_transforms[name])
            notes += [f"{name}: {note}" for note in flattened]
        return notes
    notes = _flattening_note(dataset.values, transform)
    if dataset.reference_genes and transform not in RELATIVE:
        notes.append(f"The transform {transform} does not use the reference genes.")
    if dataset.data_type == "ct" and transform != "delta-ct":
        notes.append("These are Ct values, left as they are: a gene that is reported as higher has less RNA.")
    elif dataset.data_type == "ct" and not dataset.reference_genes:
        notes.append(
            "The values were read as qPCR Ct values, where lower means more. With no reference genes named, each "
            "gene is measured against the middle of its sample. If these are logs, set the kind of data."
        )
    return notes


def _flattening_note(values: Floats, transform: str) -> list[str]:
    if transform not in FLOORS:
        return []
    sketch = some_samples(values)
    share = np.count_nonzero(sketch < FLOORS[transform]) / (np.count_nonzero(~np.isnan(sketch)) or 1)
    note = (
        f"The transform {transform} treats {share:.0%} of the values, those below {FLOORS[transform]}, as equal. "
        "If they are more than background, choose the transform asinh, or none for logs."
    )
    return [note] if share > _LARGE_SHARE else []
