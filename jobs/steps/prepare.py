"""From uploads to a planned search, or to the check page."""

import hashlib
import json
from functools import partial
from pathlib import Path

from jobs import files, limits
from jobs.models import Job
from jobs.runtime import dispatch
from jobs.steps.base import CODE_KEY, Finish, Work, annotation_of, options_of, table_of
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.options import SPECS, Options
from predictor.report.plots import pca_svg
from predictor.search import Plan, plan
from predictor.study import Summary, describe
from predictor.study.pca import principal_components

_SHOWN = (
    *("n_samples", "n_genes", "n_missing", "classes", "transform", "scale", "notes", "remarks"),
    *("class_column", "class_columns", "group_column", "group_columns", "suggested_group", "needs_spelling_choice"),
)


def prepare(work: Work) -> Finish:
    job = work.job
    options, key = options_of(job), _dataset_key(job)
    annotation_of(job)  # a bad file should be refused now, and not after the search
    summary = None if key == job.dataset_key else describe(table_of(job, tick=work.tick), options)
    work.tick()
    outcome = summary.problems[0] if summary and summary.problems else _plan(work, summary, options)
    if isinstance(outcome, InputError) and not job.browser:
        raise outcome  # the API has no check page on which to put it right
    work.tick()
    if job.confirmed and not isinstance(outcome, InputError):
        return partial(_start_search, key, outcome)
    if summary or not files.path(job, "check").exists():
        _write_check(summary or describe(table_of(job, tick=work.tick), options), options, work.scratch / "check")
    return partial(_wait_for_user, "" if summary and summary.problems else key, outcome)


def _dataset_key(job: Job) -> str:
    """Changes with anything that the dataset depends on, so that other changes need no second reading."""
    study = {name: value for name, value in job.options.items() if SPECS[name].section in ("reading", "study")}
    sources = [job.inputs.get("data"), job.inputs.get("labels")]
    return hashlib.sha256(json.dumps([CODE_KEY, sources, study], sort_keys=True).encode()).hexdigest()


def _plan(work: Work, summary: Summary | None, options: Options) -> Plan | InputError:
    if summary:
        limits.check_disk(work.job.client, summary.dataset.values.nbytes)  # a small zip can hold a large matrix
        summary.dataset.save(work.scratch / "dataset.npz")
    try:
        return plan(summary.dataset if summary else Dataset.load(files.path(work.job, "dataset.npz")), options)
    except InputError as error:
        return error


def _write_check(summary: Summary, options: Options, folder: Path) -> None:
    values = summary.dataset.transformed(summary.transform if options.transform == "auto" else options.transform)
    folder.mkdir()
    (folder / "summary.json").write_text(json.dumps({name: getattr(summary, name) for name in _SHOWN}), "utf-8")
    (folder / "pca.svg").write_text(pca_svg(*principal_components(values), summary.dataset.labels), "utf-8")


def _start_search(key: str, search: Plan, job: Job) -> None:
    if key != job.dataset_key:
        files.remove(files.path(job, "check"))  # it describes an earlier reading
    job.dataset_key, job.plan_key = key, CODE_KEY
    job.chunks_total, job.estimated_seconds = search.n_chunks, search.estimated_seconds
    dispatch.advance_search(job)


def _wait_for_user(key: str, outcome: Plan | InputError, job: Job) -> None:
    job.dataset_key, job.confirmed = key, False
    if isinstance(outcome, InputError):
        job.estimated_seconds = 0
        dispatch.end(job, Job.State.CHECKING, str(outcome), outcome.field)
    else:
        job.estimated_seconds = outcome.estimated_seconds
        dispatch.end(job, Job.State.CHECKING)
