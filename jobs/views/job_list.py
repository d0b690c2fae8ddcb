"""The list of this browser's jobs."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from jobs.descriptions import describe_job, outcome_of
from jobs.models import Job
from jobs.sender import Sender

MOST_LISTED = 500


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    rows = [(job, describe_job(job), outcome_of(job)) for job in _own_jobs(request)[:MOST_LISTED]]
    return render(request, "jobs/list.html", {"rows": rows, "is_kept": Sender.of_browser(request).is_kept})


@require_POST
def keep(request: HttpRequest) -> HttpResponse:
    return Sender.of_browser(request).keep(redirect("jobs"))


@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    return Sender.of_browser(request).forget(redirect("jobs"))


def with_predictors(request: HttpRequest) -> list[Job]:
    return [job for job in _own_jobs(request).filter(state=Job.State.DONE)[:MOST_LISTED] if job.predictors]


def _own_jobs(request: HttpRequest) -> QuerySet[Job]:
    return Job.objects.filter(browser=Sender.of_browser(request).browser).select_related("source").order_by("-created")
