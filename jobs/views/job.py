"""A job's page, which shows whatever its state calls for."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from jobs import check_files, downloads, files, mail
from jobs.access import Access, absolute_url
from jobs.descriptions import describe_job
from jobs.forms.base import JobForm
from jobs.forms.check import CheckForm
from jobs.forms.predict import PredictForm
from jobs.forms.train import TrainForm
from jobs.models import Job
from jobs.refusal import Refusal
from jobs.reruns import n_other_copies, original_of
from jobs.runtime import workers
from jobs.sender import Sender
from jobs.status import duration, expected_seconds
from jobs.views.job_list import with_predictors
from jobs.views.result import result_body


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
    return downloads.download(Access.by_id(id), name)


@require_safe
def pca(request: HttpRequest, id: str) -> HttpResponseBase:
    job = Access.by_id(id).owned_job()
    if job.state != Job.State.CHECKING:
        raise Refusal("This job is not waiting to be checked.", 404)
    return downloads.file_response(files.path(job, "check", "pca.svg"))


def revision_form(request: HttpRequest, job: Job) -> JobForm:
    """The form with which the owner changes a job and starts it again."""
    posted = request if request.method == "POST" else None
    if job.kind == Job.Kind.PREDICT:
        return PredictForm(posted, job, with_predictors(request))
    # Once a job has started, only a check page that was left open can send this form.
    is_stopped = job.state in (Job.State.FAILED, Job.State.CANCELLED)
    return TrainForm(posted, job) if is_stopped or not check_files.summary_of(job) else CheckForm(posted, job)


def render_job(request: HttpRequest, access: Access, form: JobForm | None = None) -> HttpResponse:
    job = access.job
    context: dict[str, Any] = {
        "access": access,
        "job": job,
        "status": access.status(),
        "view_url": absolute_url(request, job.view_path),
        "original": original_of(access, Sender.of_browser(request).browser),
    }
    if access.is_owner:
        context |= {
            "owner_url": absolute_url(request, job.owner_path),
            "description": describe_job(job),
            "mail_note": mail.note(job),
            "mail_went_wrong": job.mail_state in mail.NOTES,
            "n_other_copies": n_other_copies(job),
        }
    if job.state == Job.State.DONE:
        template = "result"
        context["body"] = result_body(request, access)
    elif job.state in Job.REVISABLE and access.is_owner:
        template = "check" if job.state == Job.State.CHECKING else "stopped"
        context["form"] = form or revision_form(request, job)
        context["expected"] = job.estimated_seconds and duration(expected_seconds(job))
    else:
        template = "progress"
    return render(request, f"jobs/{template}.html", context, status=400 if form else 200)
