"""The pages that start a job."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from jobs import services
from jobs.forms.base import JobForm
from jobs.forms.predict import PredictForm
from jobs.forms.train import TrainForm
from jobs.models import Job
from jobs.refusal import Refusal
from jobs.runtime import workers
from jobs.sender import Sender
from jobs.views.job_list import with_predictors
from predictor import example as example_files


@require_http_methods(["GET", "HEAD", "POST"])
def train(request: HttpRequest) -> HttpResponse:
    form = TrainForm(_if_posted(request))
    return _submit_or_show(request, form, Job.Kind.TRAIN, {"credit": example_files.CREDIT})


@require_http_methods(["GET", "HEAD", "POST"])
def predict(request: HttpRequest) -> HttpResponse:
    """A link may name the stored predictor, as `?job=` and its value in the menu."""
    form = PredictForm(_if_posted(request), stored=with_predictors(request))
    if "job" in request.GET:
        form.select(request.GET["job"])
    elif form.errors:
        with suppress(Refusal):
            form.select(request.POST.get("job", ""))
    return _submit_or_show(request, form, Job.Kind.PREDICT, {})


@require_POST
def example(request: HttpRequest) -> HttpResponse:
    sender = Sender.of_browser(request)
    return go_to(services.submit_example(sender), sender)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    alive = list(workers.alive().values_list("queue", flat=True))
    return JsonResponse({"status": "ok", "workers": alive.count(workers.SEARCH), "sweep": workers.SWEEP in alive})


def go_to(job: Job, sender: Sender) -> HttpResponse:
    return sender.remember(redirect(job.owner_path))


def _if_posted(request: HttpRequest) -> HttpRequest | None:
    return request if request.method == "POST" else None


def _submit_or_show(request: HttpRequest, form: JobForm, kind: str, context: dict[str, Any]) -> HttpResponse:
    if form.is_valid():
        sender = Sender.of_browser(request)
        return go_to(services.submit(sender, kind, form.submission(), confirmed=kind != Job.Kind.TRAIN), sender)
    return render(request, f"jobs/{kind}.html", context | {"form": form}, status=400 if form.is_bound else 200)
