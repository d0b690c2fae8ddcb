"""Small tasks on a finished search. A worker does them while the request waits, so the site itself stays light."""

import json
import time
from collections.abc import Mapping
from typing import Any

from django.core.files import File

from jobs import files, limits
from jobs.models import Chunk, Job
from jobs.refusal import Refusal
from jobs.runtime import dispatch, workers
from predictor.errors import InputError

PATIENCE_SECONDS = 50  # within the minute after which most proxies give up


def candidate_labels(job: Job) -> dict[str, str]:
    """Every candidate of a finished search by id, lowest search error first."""
    return json.loads(files.path(job.as_finished_search(), "candidates.json").read_bytes())


def save_candidate(job: Job, candidate: str) -> dict[str, Any]:
    """The entry of `job.predictors` for a candidate, which is fitted and saved if there is none yet."""
    if not job.predictor_of(candidate):
        if candidate not in candidate_labels(job):
            raise InputError(f"This search has no candidate {candidate[:80]!r}. See candidates.tsv.", "candidate")
        limits.check_disk(job.client, 0)
        _run(job, Chunk.Step.CANDIDATE, candidate=candidate)
    saved = job.predictor_of(candidate)
    if not saved:
        raise InputError("That candidate could not be saved.", "candidate")
    return saved


def annotate(job: Job, uploads: Mapping[str, File], dropped: tuple[str, ...]) -> None:
    """Make the report again with other gene sets or another probe map. If they are unusable, nothing changes."""
    _require_worker(job)
    limits.check_disk(job.client, sum(upload.size for upload in uploads.values()))
    _run(job, Chunk.Step.ANNOTATE, inputs=files.store_uploads(job, uploads), dropped=dropped)


def ensure_pngs(job: Job) -> None:
    plots = files.path(job, "result", "plots")
    if job.kind == Job.Kind.TRAIN and not any(plots.glob("*.png")):
        _run(job, Chunk.Step.PNGS)


def _require_worker(job: Job) -> None:
    job.as_finished_search()
    if not workers.threads(workers.QUICK):
        raise Refusal("This needs a worker, and none is running at the moment. Try again later.", 503)


def _run(job: Job, step: str, **arguments: Any) -> None:
    _require_worker(job)
    with dispatch.locked(job.pk) as current:
        asked = (chunk for chunk in current.chunks.filter(step=step, error="") if chunk.arguments == arguments)
        chunk = next(asked, None) or dispatch.add_chunk(current, step, **arguments)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while pending := Chunk.objects.filter(pk=chunk.pk).first():
        if pending.error:
            raise InputError(pending.error)
        if time.monotonic() > deadline:
            raise Refusal("The server is still working on this. Look again in a minute.", 503)
        time.sleep(0.05)
    job.refresh_from_db()
