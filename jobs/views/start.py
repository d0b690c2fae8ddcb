"""The pages that start a job, and the list of this browser's jobs."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from jobs import services
from jobs.forms.base import JobForm
from jobs.forms.predict import PredictForm
from jobs.forms.train import TrainForm
from jobs.models import Job
from jobs.runtime import workers
from jobs.sender import Sender
from predictor import example as example_files

MOST_LISTED = 500


@require_http_methods(["GET", "HEAD", "POST"])
def train(request: HttpRequest) -> HttpResponse:
    form = TrainForm(_if_posted(request))
    return _submit_or_show(request, form, Job.Kind.TRAIN, {"credit": example_files.CREDIT})


@require_http_methods(["GET", "HEAD", "POST"])
def predict(request: HttpRequest) -> HttpResponse:
    form = PredictForm(_if_posted(request), stored=finished_searches(request))
    return _submit_or_show(request, form, Job.Kind.PREDICT, {})


@require_POST
def example(request: HttpRequest) -> HttpResponse:
    sender = Sender.of_browser(request)
    return go_to(services.submit_example(sender), sender)


@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    return render(request, "jobs/list.html", {"jobs": _own_jobs(request)[:MOST_LISTED]})


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    alive = list(workers.alive().values_list("queue", flat=True))
    return JsonResponse({"status": "ok", "workers": alive.count(workers.SEARCH), "sweep": workers.SWEEP in alive})


def go_to(job: Job, sender: Sender) -> HttpResponse:
    return sender.remember(redirect(job.owner_path))


def finished_searches(request: HttpRequest) -> QuerySet[Job]:
    return _own_jobs(request).filter(kind=Job.Kind.TRAIN, state=Job.State.DONE)[:MOST_LISTED]


def _own_jobs(request: HttpRequest) -> QuerySet[Job]:
    return Job.objects.filter(browser=Sender.of_browser(request).browser).order_by("-created")


def _if_posted(request: HttpRequest) -> HttpRequest | None:
    return request if request.method == "POST" else None


def _submit_or_show(request: HttpRequest, form: JobForm, kind: str, context: dict[str, Any]) -> HttpResponse:
    if form.is_valid():
        sender = Sender.of_browser(request)
        return go_to(services.submit(sender, kind, form.submission(), confirmed=kind != Job.Kind.TRAIN), sender)
    return render(request, f"jobs/{kind}.html", context | {"form": form}, status=400 if form.is_bound else 200)
