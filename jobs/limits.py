"""What one client may use."""

import threading

from django.conf import settings
from django.db.models import Sum

from jobs import disk
from jobs.models import Job
from jobs.refusal import Refusal

# Held from a check to the change that it allows, so that simultaneous requests cannot all slip under a limit.
lock = threading.Lock()


def check_disk(client: str, new_bytes: int) -> None:
    used = Job.objects.filter(client=client).aggregate(total=Sum("disk_bytes", default=0))["total"]
    if used + new_bytes > settings.MAX_DISK_MB * 10**6:
        raise Refusal(
            f"This would take your jobs past the {settings.MAX_DISK_MB:,} MB that this server allows each user. "
            "Delete some that you no longer need.",
            429,
        )
    disk.require_space(new_bytes)


def check_active_jobs(client: str) -> None:
    if Job.objects.filter(client=client, state__in=Job.ACTIVE).count() >= settings.MAX_ACTIVE_JOBS:
        raise Refusal(
            f"You have reached this server's limit on jobs that are queued or running ({settings.MAX_ACTIVE_JOBS}). "
            "Wait for one to end, or cancel one.",
            429,
        )
