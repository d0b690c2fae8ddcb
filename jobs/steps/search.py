"""The chunks of a search, and the report that merges them."""

import json
import time
from collections.abc import Iterator

from jobs import files
from jobs.models import Job
from jobs.runtime import dispatch
from jobs.steps import cache
from jobs.steps.base import CODE_KEY, Finish, Work, annotation_of
from jobs.steps.candidates import candidate_labels, saved_entries
from predictor.arrays import Array, load_arrays, save_arrays
from predictor.report import write_pngs, write_result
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
    annotation = annotation_of(work.job)
    write_result(result, dataset, work.scratch / "result", annotation, for_site=True)
    write_pngs(result, dataset, work.scratch / "result", annotation)
    (work.scratch / "candidates.json").write_text(json.dumps(candidate_labels(result)), "utf-8")
    predictors = saved_entries(result)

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
