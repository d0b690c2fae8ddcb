"""The keys of `Job.inputs` when a field holds several files: `data`, `data_2`, `data_3` and so on."""

from collections.abc import Container, Iterator
from itertools import count, takewhile
from typing import Any

from jobs.models import Job


def numbered(field: str) -> Iterator[str]:
    yield field
    yield from (f"{field}_{number}" for number in count(2))


def keys_of(field: str, inputs: Container[str]) -> list[str]:
    """In the order in which the files were sent."""
    return list(takewhile(inputs.__contains__, numbered(field)))


def cohort_keys(inputs: Container[str]) -> list[tuple[str, str]]:
    """Each matrix with its labels. If there is one file of labels, or none, they all share its key."""
    matrices = keys_of("data", inputs)
    labels = keys_of("labels", inputs)
    return list(zip(matrices, labels if len(labels) > 1 else ["labels"] * len(matrices), strict=True))


def study_files(job: Job) -> dict[str, Any]:
    """The inputs that the dataset is built from. A probe map is one if it joins matrices or finds reference genes."""
    keys = [*keys_of("data", job.inputs), *keys_of("labels", job.inputs)]
    if "data_2" in job.inputs or "reference_genes" in job.options:
        keys.append("gene_map")
    return {key: job.inputs[key] for key in keys if key in job.inputs}
