"""A job's page, which shows whatever its state calls for."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from jobs import files, mail
from jobs.access import Access, absolute_url, file_response
from jobs.forms.base import JobForm
from jobs.forms.check import CheckForm
from jobs.forms.predict import OVERRIDES, PredictForm
from jobs.forms.train import TrainForm
from jobs.models import Job
from jobs.refusal import Refusal
from jobs.runtime import workers
from jobs.status import duration, expected_seconds
from jobs.views.result import result_body
from jobs.views.start import finished_searches


@require_safe
def page(request: HttpRequest, id: str) -> HttpResponse:
    return render_job(request, Access.by_id(id))


@require_safe
def progress(request: HttpRequest, id: str) -> HttpResponse:
    access = Access.by_id(id)
    status = access.status()
    shown = {"progress": status.progress, "message": status.message, "time_left": status.time_left}
    return JsonResponse(shown | {"active": access.job.state in Job.ACTIVE, "notice": workers.notice()})


@require_safe
def download(request: HttpRequest, id: str, name: str) -> HttpResponseBase:
    return Access.by_id(id).download(name)


@require_safe
def pca(request: HttpRequest, id: str) -> HttpResponseBase:
    job = Access.by_id(id).owned_job()
    if job.state != Job.State.CHECKING:
        raise Refusal("This job is not waiting to be checked.", 404)
    return file_response(files.path(job, "check", "pca.svg"))


def revision_form(request: HttpRequest, job: Job) -> JobForm:
    """The form with which the owner changes a job and starts it again."""
    posted = request if request.method == "POST" else None
    if job.kind == Job.Kind.PREDICT:
        return PredictForm(posted, job, finished_searches(request))
    return CheckForm(posted, job) if job.state == Job.State.CHECKING else TrainForm(posted, job)


def render_job(request: HttpRequest, access: Access, form: JobForm | None = None) -> HttpResponse:
    job = access.job
    context: dict[str, Any] = {
        "access": access,
        "job": job,
        "status": access.status(),
        "view_url": absolute_url(request, job.view_path),
    }
    if access.is_owner:
        context |= {"owner_url": absolute_url(request, job.owner_path), "mail_note": mail.NOTES.get(job.mail_state)}
    if job.state == Job.State.DONE:
        template = "result"
        context["body"] = result_body(request, access)
    elif job.state in Job.REVISABLE and access.is_owner:
        template = "check" if job.state == Job.State.CHECKING else "stopped"
        context["form"] = form or revision_form(request, job)
        context["expected"] = job.estimated_seconds and duration(expected_seconds(job))
        context["override"] = job.message_field if job.message_field in OVERRIDES else ""
    else:
        template = "progress"
    return render(request, f"jobs/{template}.html", context, status=400 if form else 200)
