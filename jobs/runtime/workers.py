"""Which background processes are alive."""

import socket
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet, Sum
from django.utils import timezone

from jobs.models import Worker

SEARCH = "search"
QUICK = "quick"  # reading files, predicting and follow-ups, which must not wait behind searches
SWEEP = "sweep"  # not a queue, but it reports in the same way


def leases_from_now(count: float) -> datetime:
    """All of the runtime's waits are multiples of the lease."""
    return timezone.now() + timedelta(seconds=count * settings.LEASE_SECONDS)


def report(name: str, queue: str, threads: int, compiling: bool = False) -> None:
    fields = {"host": socket.gethostname(), "threads": threads, "compiling": compiling, "seen": timezone.now()}
    Worker.objects.update_or_create(name=name, queue=queue, defaults=fields)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=leases_from_now(-1))


def threads(queue: str, **conditions: bool) -> int:
    return alive().filter(queue=queue, **conditions).aggregate(total=Sum("threads", default=0))["total"]


def notice() -> str:
    """What users should know about the workers, if anything."""
    compiling = list(alive().filter(queue=SEARCH).values_list("compiling", flat=True))
    if not compiling:
        return "No worker is running at the moment. Jobs are kept, and will go on when one is back."
    if all(compiling):
        return (
            "Prophet is compiling its search code for this computer. That takes up to a minute and happens only once. "
            "Carry on: a search will start as soon as that is done."
        )
    return ""
