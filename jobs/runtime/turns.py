"""Whose chunk is next: the user who has lately had least of the workers' time, then their job that has had least."""

from collections import Counter
from datetime import timedelta

from django.db.models import Count, Exists, F, OuterRef, Sum
from django.utils import timezone

from jobs.models import Chunk, Job, Turn
from jobs.runtime import workers

MEMORY = timedelta(seconds=30)


def line(queue: str) -> list[Chunk]:
    """The chunks that could start now, the next one first. Each has its job's `client`."""
    now = timezone.now()
    by_client: Counter[str] = Counter()
    by_job: Counter[int] = Counter()
    recent = Turn.objects.filter(ended__gt=now - MEMORY).values_list("client", "job_number")
    for client, job_number, seconds in recent.annotate(Sum("seconds")):
        by_client[client] += seconds
        by_job[job_number] += seconds
    # A prediction may name a candidate that is still being saved.
    saving = Chunk.objects.filter(job=OuterRef("job__source"), step=Chunk.Step.CANDIDATE, error="")
    ready = Chunk.objects.filter(~Exists(saving), queue=queue, claim="", error="", due__lte=now)
    chunks = ready.annotate(client=F("job__client"))
    return sorted(chunks, key=lambda chunk: (by_client[chunk.client], by_job[chunk.job_id], chunk.pk))


def fair_share(job: Job) -> float:
    """How many threads the search can count on."""
    others = Job.objects.filter(state__in=Job.ACTIVE, chunks_total__gt=0).exclude(pk=job.pk)
    searches = Counter(dict(others.values_list("client").annotate(Count("pk"))))
    searches[job.client] += 1
    return max(workers.threads(workers.SEARCH), 1) / len(searches) / searches[job.client]
