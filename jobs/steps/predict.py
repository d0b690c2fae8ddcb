"""A prediction, whole."""

from pathlib import Path
from typing import Any

from jobs import files
from jobs.descriptions import predictor_name
from jobs.models import Job
from jobs.predictors import OWNS_PREDICTOR, portable_candidate
from jobs.runtime import dispatch
from jobs.steps.base import Finish, Work, annotation_of, refuse
from predictor.errors import InputError
from predictor.predict import REMEDIES, Mismatch, Prediction, PredictOptions, Predictor
from predictor.read.preview import ReadingError
from predictor.report import write_prediction
from predictor.report.contents import ALIGNED_PREDICTOR
from predictor.report.phrases import describe


def predict(work: Work) -> Finish:
    try:
        prediction = _predict(work)
    except ReadingError as error:
        return refuse(work, error)
    except Mismatch as error:
        remedies = _remedies(work.job, error)
        return refuse(work, error, remedies=remedies, best=error.remedies[:1], absent_genes=error.absent)
    work.tick()
    # An aligned predictor is a copy of the stored one, so a read-only link must not get training values that way.
    for_owner = "predictor" in work.job.inputs or OWNS_PREDICTOR in work.job.options
    write_prediction(prediction, work.scratch / "result", predictor_name=predictor_name(work.job), for_owner=for_owner)
    is_aligned = (work.scratch / "result" / ALIGNED_PREDICTOR).exists()

    def finish(job: Job) -> None:
        job.predictors = [_aligned_entry(prediction)] if is_aligned else []
        dispatch.end(job, Job.State.DONE)

    return finish


def _predict(work: Work) -> Prediction:
    job = work.job
    return Predictor.load(_predictor_path(job), files.input_name(job, "predictor")).predict_file(
        files.path(job, job.inputs["data"]["path"]),
        files.input_path(job, "labels"),
        PredictOptions.parse({name: job.options.get(name) for name in PredictOptions.specs()}),
        annotation_of(job).gene_map,
        data_name=files.input_name(job, "data"),
        labels_name=files.input_name(job, "labels"),
        tick=work.tick,
    )


def _predictor_path(job: Job) -> Path:
    if uploaded := files.input_path(job, "predictor"):
        return uploaded
    # Read in place and never copied, so that deleting a search leaves none of its training values behind.
    if not job.source:
        raise InputError("The job that made this predictor has been deleted.", "job")
    saved = job.source.predictor_of(job.options.get("candidate"))
    if not saved:
        raise InputError("That candidate could not be saved as a predictor.", "job")
    return files.path(job.source, "result", saved["file"])


def _remedies(job: Job, error: Mismatch) -> dict[str, str]:
    """Name -> advice, for those that this job can take."""
    remedies = {name: REMEDIES[name] for name in error.remedies}
    if job.source and portable_candidate(job.source) in (None, job.options.get("candidate")):
        remedies.pop("portable", None)
    return remedies


def _aligned_entry(prediction: Prediction) -> dict[str, Any]:
    label = describe(prediction.candidate, None, prediction.positive)
    return {"file": ALIGNED_PREDICTOR, "candidate": prediction.candidate.id, "label": label, "role": "aligned"}
