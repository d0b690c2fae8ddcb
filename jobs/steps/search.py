"""The chunks of a search, and the report that merges them."""

import json
import time
from collections.abc import Iterator

from jobs import files
from jobs.models import Job
from jobs.runtime import dispatch
from jobs.steps import cache
from jobs.steps.base import CODE_KEY, Finish, Work, annotation_of
from jobs.steps.candidates import candidate_labels, predictor_entry
from predictor.arrays import Array, load_arrays, save_arrays
from predictor.report import write_page
from predictor.report.contents import PANEL_PREDICTOR, PREDICTOR
from predictor.search import merge, run


def run_chunk(work: Work, index: int) -> Finish:
    if work.job.plan_key != CODE_KEY:
        return dispatch.begin  # Prophet was upgraded since the search was planned
    _, plan = cache.load(work.job)
    started = time.monotonic()
    output = run(plan, index, work.tick)
    seconds = time.monotonic() - started
    (work.scratch / "chunks").mkdir()
    save_arrays(work.scratch / _chunk_file(index), None, output)

    def finish(job: Job) -> None:
        job.chunks_done += 1
        job.spent_seconds += seconds
        dispatch.advance_search(job)

    return finish


def report(work: Work) -> Finish:
    if work.job.plan_key != CODE_KEY:
        return dispatch.begin
    dataset, plan = cache.load(work.job)
    cache.forget(work.job)
    result = merge(plan, _outputs(work))
    work.tick()
    result.save(work.scratch / "result.npz")
    write_page(result, dataset, work.scratch / "result", annotation_of(work.job))
    (work.scratch / "candidates.json").write_text(json.dumps(candidate_labels(result)), "utf-8")
    written = {PREDICTOR: result.saved, PANEL_PREDICTOR: result.panel.candidate}
    predictors = [
        predictor_entry(result, index, file)
        for file, index in written.items()
        if (work.scratch / "result" / file).exists()
    ]

    def finish(job: Job) -> None:
        job.predictors = predictors
        dispatch.end(job, Job.State.DONE)

    return finish


def _outputs(work: Work) -> Iterator[dict[str, Array]]:
    for index in range(work.job.chunks_total):
        work.tick()
        yield load_arrays(files.path(work.job, _chunk_file(index)))[1]


def _chunk_file(index: int) -> str:
    return f"chunks/{index}.npz"
