"""Runs one chunk: claim it, work in a scratch folder, and keep the outcome only if the claim still holds."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import close_old_connections

from jobs import disk, files
from jobs.models import Chunk, Job
from jobs.refusal import Refusal
from jobs.runtime import dispatch, workers
from jobs.runtime.leases import ClaimLost, leases
from jobs.steps import STEPS
from jobs.steps.base import Work
from predictor.errors import InputError

logger = logging.getLogger(__name__)


def run_next(queue: str) -> None:
    chunk = None
    started = time.monotonic()
    try:
        with suppress(ClaimLost, Job.DoesNotExist):
            if chunk := leases.claim_next(queue):
                _run(chunk, Job.objects.select_related("source").get(pk=chunk.job_id))
    except DatabaseError as error:
        logger.warning("A worker lost the database, and will try again: %s", error)
    finally:
        close_old_connections()
        if chunk:
            leases.release(chunk, time.monotonic() - started)
    if chunk and queue == workers.QUICK:
        dispatch.wake(queue)  # for a chunk that had to wait for this one


def _run(chunk: Chunk, job: Job) -> None:
    if job.state == Job.State.QUEUED and chunk.step != Chunk.Step.PREPARE:
        Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(state=Job.State.RUNNING)
    close_old_connections()
    # Named by the claim and made by whoever holds it, so a worker that was given up for dead can spoil nothing.
    scratch = files.path(job, "work", chunk.claim)
    try:
        _work_and_commit(chunk, job, scratch)
    except DatabaseError:
        raise
    except Exception as error:
        if disk.is_unwritable(error):
            chunk.waits_for_disk = True
            logger.warning("%s is waiting for the disk: %s", chunk, error)
        else:
            with _while_claimed(chunk) as current:
                dispatch.fail_chunk(current, chunk, *_explain(error, chunk))
    finally:
        files.remove(scratch)
        if not Job.objects.filter(pk=job.pk).exists():  # it was deleted, and the scratch folder brought its own back
            files.remove(files.path(job))


def _work_and_commit(chunk: Chunk, job: Job, scratch: Path) -> None:
    disk.require_space()
    scratch.mkdir(parents=True)
    finish = STEPS[chunk.step](Work(job, scratch, partial(leases.check, chunk)), **chunk.arguments)
    files.flush(scratch)
    with _while_claimed(chunk) as current:
        files.move_into_job(scratch, current)
        Chunk.objects.filter(pk=chunk.pk).delete()
        finish(current)
        if chunk.step != Chunk.Step.SEARCH:
            current.disk_bytes = files.size(current)


@contextmanager
def _while_claimed(chunk: Chunk) -> Iterator[Job]:
    with dispatch.locked(chunk.job_id) as job:
        if not Chunk.objects.filter(pk=chunk.pk, claim=chunk.claim).exists():
            raise ClaimLost
        yield job


def _explain(error: Exception, chunk: Chunk) -> tuple[str, str | None]:
    """The message for the user, and the field that it concerns."""
    if isinstance(error, InputError):
        return str(error), error.field
    if isinstance(error, Refusal):
        return str(error), None
    if isinstance(error, MemoryError):
        return "The server ran out of memory. Try fewer genes or samples, or tell its operator.", None
    logger.error("%s failed", chunk, exc_info=error)
    return f"Prophet met an error of its own. The server's log has the details, under “Job {chunk.job_id}”.", None
