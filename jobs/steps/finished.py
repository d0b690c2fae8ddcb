"""Errands on a finished search."""

from copy import copy

from jobs import files
from jobs.models import Chunk, Job
from jobs.steps.base import Finish, Work, annotation_of
from jobs.steps.candidates import predictor_entry
from predictor.dataset import Dataset
from predictor.predict import build_predictor
from predictor.report import write_page, write_pngs
from predictor.result import Result


def save_candidate(work: Work, candidate: str) -> Finish:
    result, dataset = _load(work.job)
    index = [other.id for other in result.candidates].index(candidate)
    entry = predictor_entry(result, index, f"predictor-{candidate}.json")
    (work.scratch / "result").mkdir()
    build_predictor(result, dataset, index).save(work.scratch / "result" / entry["file"])

    def finish(job: Job) -> None:
        if not job.predictor_of(candidate):
            job.predictors.append(entry)

    return finish


def annotate(work: Work, inputs: files.Inputs, dropped: list[str]) -> Finish:
    changed = copy(work.job)
    changed.inputs = {name: stored for name, stored in work.job.inputs.items() if name not in dropped} | inputs
    annotation = annotation_of(changed)
    write_page(*_load(work.job), work.scratch / "result", annotation)
    for refitted in (work.scratch / "result").glob("*predictor*.json"):
        refitted.unlink()  # a stored predictor never changes
    written = set(files.list_files(work.scratch / "result"))

    def finish(job: Job) -> None:
        # What was made from the earlier gene sets must go, along with any errand that is still using them.
        job.chunks.filter(step=Chunk.Step.PNGS).delete()
        job.chunks.filter(step=Chunk.Step.ANNOTATE).update(claim="", error="Other gene sets were sent meanwhile.")
        kept = written | {saved["file"] for saved in job.predictors}
        for name in set(files.list_files(files.path(job, "result"))) - kept:
            files.path(job, "result", name).unlink()
        files.discard_inputs(job, {name: old for name, old in job.inputs.items() if changed.inputs.get(name) != old})
        job.inputs = changed.inputs

    return finish


def draw_pngs(work: Work) -> Finish:
    write_pngs(*_load(work.job), work.scratch / "result", annotation_of(work.job))
    return lambda job: None


def _load(job: Job) -> tuple[Result, Dataset]:
    return Result.load(files.path(job, "result.npz")), Dataset.load(files.path(job, "dataset.npz"))
