"""Removes the jobs, folders and rows whose time is up."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from jobs import files, mail, services
from jobs.models import Chunk, Job, MailRequest, Trash, Turn, Worker
from jobs.refusal import Refusal
from jobs.runtime import turns


def remove_expired() -> None:
    now = timezone.now()
    expired = Q(confirmed=False, changed__lt=now - timedelta(days=Job.UNSTARTED_DAYS))
    if settings.RETENTION_DAYS:
        expired |= Q(changed__lt=now - timedelta(days=settings.RETENTION_DAYS))
    for job in Job.objects.filter(expired).exclude(state__in=Job.ACTIVE):
        with suppress(Refusal):  # its files are then in the trash
            services.delete(job)
    for trash in Trash.objects.filter(due__lt=now):
        files.remove_job_folder(trash.folder)
        if not default_storage.exists(trash.folder):
            trash.delete()
    an_hour_ago = now - timedelta(hours=1)
    Chunk.objects.exclude(error="").filter(due__lt=an_hour_ago).delete()
    Worker.objects.filter(seen__lt=an_hour_ago).delete()
    Turn.objects.filter(ended__lt=now - turns.MEMORY).delete()
    MailRequest.objects.filter(created__lt=now - mail.LIMIT_PERIOD).delete()
