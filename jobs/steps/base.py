"""The shape of a step, and the inputs that several steps load."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import predictor
from jobs import files
from jobs.models import Job
from predictor.biology import Annotation, read_annotation
from predictor.options import Options
from predictor.read import Table, read_gene_list, read_table


class Work(NamedTuple):
    """A step writes only below `scratch`. On success its files move to the same places in the job's folder."""

    job: Job  # as it was when the chunk began; not to be saved
    scratch: Path
    tick: Callable[[], None]  # raises once the work is no longer wanted


# A step changes nothing in the database. It returns the change to make to the locked job.
Finish = Callable[[Job], None]
Step = Callable[..., Finish]


def _code_key() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(predictor.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


# Chunks made by different code may not be merged, whether or not the version number moved.
CODE_KEY = _code_key()


def options_of(job: Job) -> Options:
    gene_list = files.input_path(job, "genes")
    return Options.parse(job.options | ({"genes": read_gene_list(gene_list)} if gene_list else {}))


def table_of(job: Job, **hints: Any) -> Table:
    return read_table(
        files.path(job, job.inputs["data"]["path"]),
        files.input_path(job, "labels"),
        class_column=job.options.get("class_column"),
        data_name=files.input_name(job, "data"),
        labels_name=files.input_name(job, "labels"),
        **hints,
    )


def annotation_of(job: Job) -> Annotation:
    return read_annotation(*(files.input_path(job, field) for field in files.ANNOTATION_INPUTS))
