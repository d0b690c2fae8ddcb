"""From uploads to a planned search, or to the check page."""

import hashlib
import json
from dataclasses import replace
from functools import partial
from typing import Any

from jobs import check_files, files, limits
from jobs.inputs import cohort_keys, study_files
from jobs.models import Job
from jobs.runtime import dispatch
from jobs.steps.base import CODE_KEY, Finish, Work, annotation_of, options_of, refuse, tables_of
from predictor.biology import Annotation
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.messages import listing
from predictor.methods import CLASSIFIERS
from predictor.options import SPECS
from predictor.read.preview import ReadingError
from predictor.report.plots import pca_svg
from predictor.schemes import describe_method
from predictor.search import Plan, plan
from predictor.study import Summary, describe
from predictor.study.pca import principal_components

_SHOWN = (
    *("n_samples", "n_genes", "n_missing", "classes", "data_type", "transform", "scale", "notes", "remarks"),
    *("class_column", "class_columns", "group_column", "group_columns", "suggested_group", "needs_spelling_choice"),
    *("columns", "set_aside", "cohorts"),
)


def prepare(work: Work) -> Finish:
    job = work.job
    annotation = annotation_of(job)  # a bad file should be refused now, and not after the search
    # A search that starts at once needs no check page, and one that has it needs no second reading.
    is_read = _dataset_key(job) == job.dataset_key and (job.confirmed or bool(check_files.summary_of(job)))
    try:
        summary = None if is_read else _read(work, annotation)
    except ReadingError as error:
        return refuse(work, error)
    work.tick()
    outcome = summary.problems[0] if summary and summary.problems else _plan(work, summary)
    if isinstance(outcome, InputError) and not job.browser:
        raise outcome  # the API has no check page on which to put it right
    work.tick()
    if job.confirmed and not isinstance(outcome, InputError):
        return partial(_start_search, _dataset_key(job), outcome)
    if summary or not check_files.summary_of(job):
        _write_check(work, summary or _read(work, annotation))
    check_files.write(work.scratch, check_files.PLAN, _plan_in_words(outcome) if isinstance(outcome, Plan) else {})
    return partial(_wait_for_user, "" if summary and summary.problems else _dataset_key(job), job.options, outcome)


def _read(work: Work, annotation: Annotation) -> Summary:
    """Before the check page, names of classes that the file lacks are taken out of `work.job.options`, with a note."""
    job = work.job
    options = options_of(job)
    tables = tables_of(work, options)
    summary = describe(tables, options, annotation.gene_map)
    absent = [name for name in (*options.leave_out, options.positive) if name and name not in summary.classes]
    if job.confirmed or not summary.classes or not absent:
        return summary
    left_out = [name for name in options.leave_out if name not in absent]
    positive = None if options.positive in absent else options.positive
    mended = job.options | {"leave_out": left_out, "positive": positive}
    job.options = {name: value for name, value in mended.items() if value not in (None, [])}
    summary = describe(tables, options_of(job), annotation.gene_map)
    note = f"The data has no class {listing(absent)}, so your choice about it has been taken off."
    return replace(summary, notes=(note, *summary.notes))


def _dataset_key(job: Job) -> str:
    """Changes with anything that the dataset depends on, so that other changes need no second reading."""
    study = {name: value for name, value in job.options.items() if SPECS[name].section in ("reading", "study")}
    return hashlib.sha256(json.dumps([CODE_KEY, study_files(job), study], sort_keys=True).encode()).hexdigest()


def _plan(work: Work, summary: Summary | None) -> Plan | InputError:
    if summary:
        limits.check_disk(work.job.client, summary.dataset.values.nbytes)  # a small zip can hold a large matrix
        summary.dataset.save(work.scratch / "dataset.npz")
    dataset = summary.dataset if summary else Dataset.load(files.path(work.job, "dataset.npz"))
    try:
        search = plan(dataset, options_of(work.job))
        limits.check_working_space(work.job, search.working_bytes)
        return search
    except InputError as error:
        return error


def _write_check(work: Work, summary: Summary) -> None:
    job = work.job
    shown = {name: getattr(summary, name) for name in _SHOWN}
    shown["previews"] = [
        preview | {"file": files.input_name(job, data), "labels": files.input_name(job, labels)}
        for preview, (data, labels) in zip(summary.previews, cohort_keys(job.inputs), strict=False)
    ]
    check_files.write(work.scratch, check_files.SUMMARY, shown)
    values = summary.dataset.transformed(job.options.get("transform", summary.transform))
    plot = pca_svg(*principal_components(values), summary.dataset.labels)
    (work.scratch / "check" / "pca.svg").write_text(plot, "utf-8")


def _plan_in_words(search: Plan) -> dict[str, Any]:
    """Cohorts, covariates and a panel size each overrule some of what the cards say, so the page tells the outcome."""
    dataset = search.dataset
    classifiers = dict.fromkeys(CLASSIFIERS[candidate.classifier].label for candidate in search.candidates)
    return {
        "n_candidates": len(search.candidates),
        "classifiers": list(classifiers),
        "method": describe_method(search.options, int(dataset.units.max()) + 1, dataset.groups is not None),
    }


def _start_search(key: str, search: Plan, job: Job) -> None:
    limits.reserve_working_space(job, search.working_bytes)
    if key != job.dataset_key:
        files.remove(files.path(job, "check"))  # it describes an earlier reading
    job.dataset_key = key
    job.plan_key = CODE_KEY
    job.chunks_total = search.n_chunks
    job.estimated_seconds = search.estimated_seconds
    dispatch.advance_search(job)


def _wait_for_user(key: str, options: dict[str, Any], outcome: Plan | InputError, job: Job) -> None:
    job.dataset_key = key
    job.options = options
    job.confirmed = False
    if isinstance(outcome, InputError):
        job.estimated_seconds = 0
        dispatch.end(job, Job.State.CHECKING, str(outcome), outcome.field)
    else:
        job.estimated_seconds = outcome.estimated_seconds
        dispatch.end(job, Job.State.CHECKING)
