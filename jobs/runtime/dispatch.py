"""Moves a job along. A function that takes a job needs it locked, and leaves it unsaved."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.utils import timezone

from jobs import files
from jobs.models import Chunk, Job
from jobs.runtime import turns, workers

logger = logging.getLogger(__name__)

_messenger = ThreadPoolExecutor(1)  # so that no request waits for the broker

MOST_TRIES = 3
WORKER_DIED = (
    f"The worker stopped {MOST_TRIES} times while running the same part of this job, so the job was given up. "
    "The usual cause is too little memory: try fewer genes or samples, or tell the server's operator."
)


@contextmanager
def locked(job_pk: int) -> Iterator[Job]:
    """The job's current row, saved on the way out. Raises `Job.DoesNotExist` if it was deleted.

    Without the lock, two last chunks can each see the other as unfinished, and neither starts the report.
    """
    with transaction.atomic():
        job = Job.objects.select_for_update(no_key=True).get(pk=job_pk)
        yield job
        job.save(force_update=True)


def begin(job: Job) -> None:
    """Start the job from the top."""
    _drop_work(job)
    job.state = Job.State.QUEUED
    job.mail_due = None
    job.message = job.message_field = ""
    job.chunks_total = job.chunks_sent = job.chunks_done = 0
    job.spent_seconds = 0
    add_chunk(job, Chunk.Step.PREPARE if job.kind == Job.Kind.TRAIN else Chunk.Step.PREDICT)


def end(job: Job, state: str, message: str = "", field: str | None = None) -> None:
    """Stop all work on the job. A running chunk notices that its row has gone."""
    _drop_work(job)
    job.state = state
    job.message = message.replace("\0", "")
    job.message_field = field or ""
    if job.mail_state == Job.Mail.PENDING and state in (Job.State.DONE, Job.State.FAILED):
        job.mail_due = job.changed
    logger.info("%s: %s", job, state)


def fail_chunk(job: Job, chunk: Chunk, message: str, field: str | None = None) -> None:
    if chunk.step in Chunk.FOLLOW_UPS:
        Chunk.objects.filter(pk=chunk.pk).update(error=message.replace("\0", ""), error_field=field or "", claim="")
        files.discard_inputs(job, chunk.arguments.get("inputs", {}))
    else:
        end(job, Job.State.FAILED, message, field)


def take_back(chunk: Chunk) -> None:
    """Put the chunk of a dead worker back in line."""
    with suppress(Job.DoesNotExist), locked(chunk.job_id) as job:
        if Chunk.objects.filter(pk=chunk.pk, claim=chunk.claim, due=chunk.due).update(claim="", due=timezone.now()):
            logger.warning("%s lost its worker on try %s", chunk, chunk.tries)
            files.remove(files.path(job, "work", chunk.claim))
            if chunk.tries >= MOST_TRIES:
                fail_chunk(job, chunk, WORKER_DIED)


def _drop_work(job: Job) -> None:
    job.chunks.all().delete()
    job.changed = timezone.now()
    job.disk_bytes = files.size(job)
    job.working_bytes = 0
    # Only once the change is safe: a crash before then must find the finished chunks still there.
    transaction.on_commit(partial(files.remove, files.path(job, "chunks")))


def add_chunk(job: Job, step: str, **arguments: Any) -> Chunk:
    queue = workers.SEARCH if step in (Chunk.Step.SEARCH, Chunk.Step.REPORT) else workers.QUICK
    chunk = job.chunks.create(step=step, arguments=arguments, queue=queue, due=timezone.now())
    transaction.on_commit(partial(_messenger.submit, wake, queue))
    return chunk


def advance_search(job: Job) -> None:
    """Queue the next few chunks, enough that a thread finds its next one ready, or the report after the last."""
    if job.chunks_done == job.chunks_total:
        add_chunk(job, Chunk.Step.REPORT)
        return
    window = math.ceil(2 * turns.fair_share(job))
    while job.chunks_sent < min(job.chunks_total, job.chunks_done + window):
        add_chunk(job, Chunk.Step.SEARCH, index=job.chunks_sent)
        job.chunks_sent += 1


def wake(queue: str, threads: int = 1) -> None:
    """Have so many threads take the next chunk in line. If the broker is down, the sweep wakes them later."""
    try:
        for _ in range(threads):
            current_app.send_task("run_chunk", [queue], queue=queue, ignore_result=True)
    except Exception as error:
        logger.warning("Waiting for the broker: %s", error)
