"""Moves a job along. Apart from `locked` and `send`, each function needs the job locked, and leaves it unsaved."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.utils import timezone

from jobs import files
from jobs.models import Chunk, Job
from jobs.runtime import workers

logger = logging.getLogger(__name__)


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
    job.state, job.changed, job.mail_due = Job.State.QUEUED, timezone.now(), None
    job.message = job.message_field = ""
    job.chunks_total = job.chunks_sent = job.chunks_done = 0
    job.spent_seconds = 0
    job.disk_bytes = files.size(job)
    add_chunk(job, Chunk.Step.PREPARE if job.kind == Job.Kind.TRAIN else Chunk.Step.PREDICT)


def end(job: Job, state: str, message: str = "", field: str | None = None) -> None:
    """Stop all work on the job. A running chunk notices that its row has gone."""
    _drop_work(job)
    job.state, job.changed = state, timezone.now()
    job.message, job.message_field = message.replace("\0", ""), field or ""
    if job.mail_state == Job.Mail.PENDING and state in (Job.State.DONE, Job.State.FAILED):
        job.mail_due = job.changed
    job.disk_bytes = files.size(job)
    logger.info("%s: %s", job, state)


def fail_chunk(job: Job, chunk: Chunk, message: str, field: str | None = None) -> None:
    if chunk.step in Chunk.FOLLOW_UPS:
        Chunk.objects.filter(pk=chunk.pk).update(error=message.replace("\0", ""), error_field=field or "", claim="")
        files.discard_inputs(job, chunk.arguments.get("inputs", {}))
    else:
        end(job, Job.State.FAILED, message, field)


def _drop_work(job: Job) -> None:
    job.chunks.all().delete()
    # Only once the change is safe: a crash before then must find the finished chunks still there.
    transaction.on_commit(partial(files.remove, files.path(job, "chunks")))


def add_chunk(job: Job, step: str, **arguments: Any) -> Chunk:
    queue = workers.SEARCH if step in (Chunk.Step.SEARCH, Chunk.Step.REPORT) else workers.QUICK
    chunk = job.chunks.create(step=step, arguments=arguments, queue=queue, due=workers.leases_from_now(0.5))
    transaction.on_commit(partial(send, chunk), robust=True)
    return chunk


def advance_search(job: Job) -> None:
    """Send the next few chunks, or the report after the last.

    Each search keeps only its share of the workers' threads in the queue, so searches take turns and a short one never
    waits for a long one to end. The share is doubled so that a thread finds its next chunk ready.
    """
    if job.chunks_done == job.chunks_total:
        add_chunk(job, Chunk.Step.REPORT)
        return
    window = math.ceil(2 * fair_share(job))
    while job.chunks_sent < min(job.chunks_total, job.chunks_done + window):
        add_chunk(job, Chunk.Step.SEARCH, index=job.chunks_sent)
        job.chunks_sent += 1


def fair_share(job: Job) -> float:
    """How many threads the search can count on."""
    others = Job.objects.filter(state__in=Job.ACTIVE, chunks_total__gt=0).exclude(pk=job.pk).count()
    return max(workers.threads(workers.SEARCH), 1) / (1 + others)


def send(chunk: Chunk) -> bool:
    """Tell the workers about a chunk. If the broker is down, the sweep tells them later."""
    try:
        current_app.send_task("run_chunk", [chunk.pk], queue=chunk.queue, ignore_result=True)
    except Exception as error:
        logger.warning("%s is waiting for the broker: %s", chunk, error)
        return False
    return True
