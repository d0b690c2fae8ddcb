"""The periodic sweep: recovers overdue chunks, sends email, and removes what has expired.

It is a plain loop and not a Celery task, because it has to work when the broker or the workers do not.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from jobs import disk, files, mail, services
from jobs.models import Chunk, Job, MailRequest, Trash, Worker, new_name
from jobs.runtime import dispatch, workers

logger = logging.getLogger(__name__)

MOST_TRIES = 3
WORKER_DIED = (
    f"The worker stopped {MOST_TRIES} times while running the same part of this job, so the job was given up. "
    "The usual cause is too little memory: try fewer genes or samples, or tell the server's operator."
)


def run_forever() -> NoReturn:
    name = new_name()
    chores: list[tuple[Callable[[], None], float]] = [
        (mail.send_due, 1),
        (disk.keep_reserve, 0.5),
        (tidy, settings.LEASE_SECONDS),
        (lambda: workers.report(name, workers.SWEEP, 0), settings.LEASE_SECONDS / 6),
    ]
    # A thread each, so that a slow mail server holds up nothing else.
    for chore in chores:
        threading.Thread(target=_repeat, args=chore, daemon=True).start()
    _repeat(recover, 1)


def _repeat(chore: Callable[[], None], seconds: float) -> NoReturn:
    while True:
        try:
            close_old_connections()
            chore()
        except DatabaseError as error:
            logger.warning("The sweep cannot reach the database: %s", error)
        except Exception:
            logger.exception("The sweep met an error")
        time.sleep(seconds)


def recover() -> None:
    overdue = Chunk.objects.filter(due__lte=timezone.now(), error="").order_by("pk")
    for chunk in overdue.exclude(claim=""):
        with suppress(Job.DoesNotExist):
            _take_back(chunk)
    # A queue that nobody reads would only fill up with copies.
    for chunk in overdue.filter(claim="", queue__in=workers.alive().values("queue")):
        if not dispatch.send(chunk):
            break
        Chunk.objects.filter(pk=chunk.pk, claim="").update(due=workers.leases_from_now(0.5))


def _take_back(chunk: Chunk) -> None:
    with dispatch.locked(chunk.job_id) as job:
        if not Chunk.objects.filter(pk=chunk.pk, claim=chunk.claim, due=chunk.due).update(claim="", worker=""):
            return
        logger.warning("%s lost its worker on try %s", chunk, chunk.tries)
        files.remove(files.path(job, "work", chunk.claim))
        if chunk.tries >= MOST_TRIES:
            dispatch.fail_chunk(job, chunk, WORKER_DIED)


def tidy() -> None:
    now = timezone.now()
    if settings.RETENTION_DAYS:
        expired = Job.objects.filter(changed__lt=now - timedelta(days=settings.RETENTION_DAYS))
        for job in expired.exclude(state__in=Job.ACTIVE):
            services.delete(job)
    an_hour_ago = now - timedelta(hours=1)
    for trash in Trash.objects.filter(due__lt=now):
        files.remove_job_folder(trash.folder)
        trash.delete()
    Chunk.objects.exclude(error="").filter(due__lt=an_hour_ago).delete()
    Worker.objects.filter(seen__lt=an_hour_ago).delete()
    MailRequest.objects.filter(created__lt=now - mail.LIMIT_PERIOD).delete()
