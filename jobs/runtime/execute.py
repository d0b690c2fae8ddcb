"""Runs one chunk: claim it, work in a scratch folder, and keep the outcome only if the claim still holds."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.db.models import F

from jobs import disk, files
from jobs.models import Chunk, Job, new_name
from jobs.refusal import Refusal
from jobs.runtime import dispatch, workers
from jobs.runtime.gate import Gate
from jobs.runtime.presence import ClaimLost, presence
from jobs.steps import STEPS
from jobs.steps.base import Finish, Work
from predictor.errors import InputError

logger = logging.getLogger(__name__)

_gate = Gate()


def execute(chunk_pk: int) -> None:
    close_old_connections()
    try:
        chunk = Chunk.objects.filter(pk=chunk_pk, claim="", error="").select_related("job", "job__source").first()
        if chunk:
            with _gate.alone() if chunk.tries else _gate.together():
                _claim_and_run(chunk)
    except DatabaseError as error:
        logger.warning("A chunk lost the database, and will be sent again: %s", error)


def _claim_and_run(chunk: Chunk) -> None:
    chunk.claim = new_name()
    waiting = Chunk.objects.filter(pk=chunk.pk, claim="", error="", tries=chunk.tries)
    if not waiting.update(
        claim=chunk.claim, worker=presence.name, tries=F("tries") + 1, due=workers.leases_from_now(1)
    ):
        return
    if chunk.job.state == Job.State.QUEUED and chunk.step != Chunk.Step.PREPARE:
        Job.objects.filter(pk=chunk.job_id, state=Job.State.QUEUED).update(state=Job.State.RUNNING)
    # Named by the claim and made by whoever holds it, so a worker that was given up for dead can spoil nothing.
    scratch = files.path(chunk.job, "work", chunk.claim)
    try:
        with presence.holding(chunk.claim) as tick, suppress(ClaimLost):
            _run(chunk, scratch, tick)
    except Job.DoesNotExist:
        files.remove_job_folder(chunk.job.folder)
    finally:
        files.remove(scratch)


def _run(chunk: Chunk, scratch: Path, tick: Callable[[], None]) -> None:
    try:
        disk.require_space()
        scratch.mkdir(parents=True)
        finish = STEPS[chunk.step](Work(chunk.job, scratch, tick), **chunk.arguments)
        files.flush(scratch)
        _commit(chunk, scratch, finish)
    except (DatabaseError, Job.DoesNotExist):
        raise
    except Exception as error:
        files.remove(scratch)  # on a full disk, this makes room to record the failure
        with dispatch.locked(chunk.job_id) as job:
            _check_claim(chunk)
            dispatch.fail_chunk(job, chunk, *_explain(error, chunk))


def _commit(chunk: Chunk, scratch: Path, finish: Finish) -> None:
    with dispatch.locked(chunk.job_id) as job:
        _check_claim(chunk)
        files.move_into_job(scratch, job)
        Chunk.objects.filter(pk=chunk.pk).delete()
        finish(job)
        if chunk.step != Chunk.Step.SEARCH:
            job.disk_bytes = files.size(job)


def _check_claim(chunk: Chunk) -> None:
    if not Chunk.objects.filter(pk=chunk.pk, claim=chunk.claim).exists():
        raise ClaimLost


def _explain(error: Exception, chunk: Chunk) -> tuple[str, str | None]:
    """The message for the user, and the field that it concerns."""
    if isinstance(error, InputError):
        return str(error), error.field
    if isinstance(error, Refusal):
        return str(error), None
    if disk.is_disk_full(error):
        logger.error("%s: the disk is full", chunk)
        return disk.DISK_FULL, None
    if isinstance(error, MemoryError):
        return "The server ran out of memory. Try fewer genes or samples, or tell its operator.", None
    logger.error("%s failed", chunk, exc_info=error)
    return f"Prophet met an error of its own. The server's log has the details, under “{chunk.job}”.", None
