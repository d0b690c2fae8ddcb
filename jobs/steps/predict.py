"""A prediction, whole."""

from functools import partial
from pathlib import Path

from jobs import files
from jobs.models import Job
from jobs.runtime import dispatch
from jobs.steps.base import Finish, Work, table_of
from predictor.errors import InputError
from predictor.predict import Predictor
from predictor.report import write_prediction


def predict(work: Work) -> Finish:
    options = work.job.options
    predictor = Predictor.load(_predictor_path(work.job))
    table = table_of(work.job, genes=predictor.genes, tick=work.tick)
    work.tick()
    prediction = predictor.predict(
        table,
        class_column=options.get("class_column"),
        allow_missing_genes=options.get("allow_missing_genes", False),
        allow_other_scale=options.get("allow_other_scale", False),
    )
    write_prediction(prediction, work.scratch / "result")
    return partial(dispatch.end, state=Job.State.DONE)


def _predictor_path(job: Job) -> Path:
    if uploaded := files.input_path(job, "predictor"):
        return uploaded
    # Read in place and never copied, so that deleting a search leaves none of its training values behind.
    saved = job.source and job.source.predictor_of(job.options.get("candidate"))
    if not job.source or not saved:
        raise InputError("The search that made this predictor has been deleted.", "job")
    return files.path(job.source, "result", saved["file"])
