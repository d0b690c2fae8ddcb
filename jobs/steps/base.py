"""The shape of a step, and the inputs that several steps load."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import predictor
from jobs import check_files, files
from jobs.inputs import cohort_keys
from jobs.models import Job
from jobs.runtime import dispatch
from predictor.biology import Annotation, read_annotation
from predictor.errors import InputError
from predictor.options import Options
from predictor.read import Table, read_gene_list, read_table
from predictor.read.preview import ReadingError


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


def tables_of(work: Work, options: Options) -> list[Table]:
    """One for each matrix that was uploaded."""
    job = work.job
    return [
        read_table(
            files.path(job, job.inputs[data]["path"]),
            files.input_path(job, labels),
            data_name=files.input_name(job, data),
            labels_name=files.input_name(job, labels),
            tick=work.tick,
            **options.reading,
        )
        for data, labels in cohort_keys(job.inputs)
    ]


def refuse(work: Work, error: InputError, **ways_on: Any) -> Finish:
    """Fail the job, and keep what its page needs to offer a correction."""
    message = str(error).replace("\0", "")
    previews = [error.preview] if isinstance(error, ReadingError) else []
    check_files.write(work.scratch, check_files.REFUSAL, {"message": message, "previews": previews, **ways_on})
    return partial(dispatch.end, state=Job.State.FAILED, message=message, field=error.field)


def annotation_of(job: Job) -> Annotation:
    return read_annotation(*(files.input_path(job, field) for field in files.ANNOTATION_INPUTS))
