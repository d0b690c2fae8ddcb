"""What one client may use.

Inside a transaction, a check holds the other checks back until that ends, so that simultaneous requests cannot all
slip under a limit.
"""

from django.conf import settings
from django.db import connection
from django.db.models import F, Sum

from jobs import disk, files
from jobs.models import Job
from jobs.refusal import Refusal
from predictor.errors import InputError

_LOCK_NUMBER = 1


def check_disk(client: str, new_bytes: int) -> None:
    if new_bytes > _allowance(client):
        raise Refusal(
            f"This would take your jobs past the {settings.MAX_DISK_MB:,} MB that this server allows each user. "
            "Delete some that you no longer need.",
            429,
        )
    disk.require_space(new_bytes)


def check_working_space(job: Job, working_bytes: int) -> None:
    """Refuse a search whose chunks would not fit, beside what the running searches have yet to write."""
    allowance = max(_allowance(job.client), 0)
    disk.require_space()  # a disk that is already full is a passing fault, and is waited out
    unwritten = F("working_bytes") * (F("chunks_total") - F("chunks_done")) / F("chunks_total")
    running = Job.objects.filter(state__in=Job.ACTIVE, chunks_total__gt=0)
    room = max(disk.spare_bytes() - running.aggregate(total=Sum(unwritten, default=0))["total"], 0)
    if working_bytes <= min(allowance, room):
        return
    if allowance <= room:
        limit = f"you have {_megabytes(allowance)} left of the {settings.MAX_DISK_MB:,} MB allowed to each user"
    else:
        limit = f"the server's disk has {_megabytes(room)} to spare"
    is_permuted = bool(job.options.get("permutations"))
    raise InputError(
        f"This search needs up to {_megabytes(working_bytes)} of working files, and {limit}. Ask for fewer "
        f"{'permutations' if is_permuted else 'gene counts or repeats'}, or delete jobs that you no longer need.",
        "permutations" if is_permuted else "sizes",
    )


def reserve_working_space(job: Job, working_bytes: int) -> None:
    """For a locked job. It checks again, since other searches may have started meanwhile."""
    check_working_space(job, working_bytes + files.size(job) - job.disk_bytes)
    job.working_bytes = working_bytes


def check_active_jobs(client: str) -> None:
    _lock()
    if Job.objects.filter(client=client, state__in=Job.ACTIVE).count() >= settings.MAX_ACTIVE_JOBS:
        raise Refusal(
            f"You have reached this server's limit on jobs that are queued or running ({settings.MAX_ACTIVE_JOBS}). "
            "Wait for one to end, or cancel one.",
            429,
        )


def _allowance(client: str) -> float:
    _lock()
    used = Job.objects.filter(client=client).aggregate(total=Sum(F("disk_bytes") + F("working_bytes"), default=0))
    return settings.MAX_DISK_MB * 10**6 - used["total"]


def _lock() -> None:
    if connection.vendor == "postgresql":  # SQLite runs one transaction at a time anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_NUMBER])


def _megabytes(count: float) -> str:
    return f"{count / 10**6:,.1f} MB"
