"""The keys of `Job.inputs` when a field holds several files: `data`, `data_2`, `data_3` and so on."""

from collections.abc import Container, Iterator, Mapping
from itertools import count, takewhile
from typing import Any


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


def study_files(inputs: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs that a dataset is built from. A probe map is one only if it joins several matrices."""
    keys = [*keys_of("data", inputs), *keys_of("labels", inputs), *(["gene_map"] if "data_2" in inputs else [])]
    return {key: inputs[key] for key in keys if key in inputs}
