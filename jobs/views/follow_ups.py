"""Work on a finished search. Its progress page leads back to the result, at a confirmation with the id `outcome`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from jobs import follow_ups
from jobs.access import Access
from jobs.forms.annotation import InterpretationForm
from jobs.models import Chunk, Job
from jobs.status import status_of_follow_up
from predictor.errors import InputError


@require_POST
def save_candidate(request: HttpRequest, id: str) -> HttpResponse:
    job = Access.by_id(id).owned_job()
    candidate = request.POST.get("candidate", "")
    return _follow(job, follow_ups.save_candidate(job, candidate), urlencode({"saved": candidate}))


@require_POST
def annotate(request: HttpRequest, id: str) -> HttpResponse:
    job = Access.by_id(id).owned_job()
    form = InterpretationForm(request, job)
    form.require_valid()
    if not form.uploads and not form.dropped:
        raise InputError("Choose a probe map or a file of gene sets.")
    return _follow(job, follow_ups.annotate(job, form.uploads, form.dropped), "annotated=yes")


@require_safe
def progress(request: HttpRequest, id: str, number: int) -> HttpResponse:
    job = Access.by_id(id).owned_job()
    chunk = job.chunks.filter(pk=number, step__in=Chunk.FOLLOW_UPS).first()
    if not chunk:
        return _follow(job, None, request.GET.urlencode())
    context = {"job": job, "chunk": chunk, "status": status_of_follow_up(chunk)}
    return render(request, "jobs/follow_up.html", context, status=400 if chunk.error else 200)


def _follow(job: Job, chunk: Chunk | None, outcome: str) -> HttpResponse:
    if chunk:
        return redirect(f"{job.owner_path}follow-ups/{chunk.pk}?{outcome}")
    return redirect(f"{job.owner_path}?{outcome}#outcome")
