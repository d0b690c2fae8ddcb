"""Work on a finished search. Each request returns at once, with the chunk that a worker will run.

The chunk's row is gone once the work is done. If the work fails, the row stays for an hour with its `error`.
"""

import json
from collections.abc import Mapping
from typing import Any

from django.core.files import File

from jobs import files, limits
from jobs.models import Chunk, Job
from jobs.runtime import dispatch
from predictor.errors import InputError


def candidate_labels(job: Job) -> dict[str, str]:
    """Every candidate of a finished search by id, lowest search error first."""
    return json.loads(files.path(job.as_finished_search(), "candidates.json").read_bytes())


def save_candidate(job: Job, candidate: str) -> Chunk | None:
    """None if the candidate is in `job.predictors` already."""
    if job.as_finished_search().predictor_of(candidate):
        return None
    if candidate not in candidate_labels(job):
        raise InputError(f"This search has no candidate {candidate[:80]!r}. See candidates.tsv.", "candidate")
    limits.check_disk(job.client, 0)
    return _request(job, Chunk.Step.CANDIDATE, candidate=candidate)


def annotate(job: Job, uploads: Mapping[str, File], dropped: tuple[str, ...]) -> Chunk:
    """Make the report again with other gene sets or another probe map. If they are unusable, nothing changes."""
    limits.check_disk(job.as_finished_search().client, sum(upload.size for upload in uploads.values()))
    return _request(job, Chunk.Step.ANNOTATE, inputs=files.store_uploads(job, uploads), dropped=sorted(dropped))


def draw_pngs(job: Job) -> Chunk | None:
    """None if there is nothing to draw."""
    if job.kind != Job.Kind.TRAIN or any(files.path(job, "result", "plots").glob("*.png")):
        return None
    return _request(job.as_finished_search(), Chunk.Step.PNGS)


def _request(job: Job, step: str, **arguments: Any) -> Chunk:
    """Asking twice for the same work gives the same chunk."""
    with dispatch.locked(job.pk) as current:
        current.disk_bytes = files.size(current)
        asked = (chunk for chunk in current.chunks.filter(step=step, error="") if chunk.arguments == arguments)
        return next(asked, None) or dispatch.add_chunk(current, step, **arguments)
