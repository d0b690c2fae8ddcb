"""The periodic sweep: recovers overdue chunks, sends email, and removes what has expired.

It is a plain loop and not a Celery task, because it has to work when the broker or the workers do not.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils import timezone

from jobs import database, disk, expiry, mail
from jobs.models import Chunk, Worker, new_name
from jobs.runtime import dispatch, turns, workers

_NAME = new_name()


@contextmanager
def running() -> Iterator[None]:
    database.patiently(mail.resume)
    database.repeat(mail.send_due, 0.5)
    database.repeat(recover, min(1, settings.LEASE_SECONDS / 6))
    database.repeat(disk.keep_reserve, 0.5)
    database.repeat(expiry.remove_expired, settings.LEASE_SECONDS)
    try:
        yield
    finally:
        mail.stop()


def recover() -> None:
    claimed = Chunk.objects.exclude(claim="")
    overdue = list(claimed.filter(due__lte=timezone.now()))
    last_round = Worker.objects.filter(queue=workers.SWEEP).order_by("seen").last()
    if last_round and last_round.seen > workers.leases_from_now(-0.5):
        for chunk in overdue:
            dispatch.take_back(chunk)
    else:
        # If the sweep could not reach the database, nor could the workers, and their silence means nothing.
        claimed.update(due=workers.leases_from_now(1))
    workers.report(_NAME, workers.SWEEP, threads=0)
    for queue in (workers.SEARCH, workers.QUICK):
        idle = workers.threads(queue, compiling=False) - claimed.filter(queue=queue).count()
        dispatch.wake(queue, min(idle, len(turns.line(queue))))
