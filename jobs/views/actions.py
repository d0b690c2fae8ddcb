"""The buttons on a job's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from jobs import services
from jobs.access import Access
from jobs.forms.predict import PredictForm
from jobs.forms.rerun import RerunForm
from jobs.models import Job
from jobs.refusal import Refusal
from jobs.reruns import ADDITIONS
from jobs.sender import Sender
from jobs.views.job import render_job, revision_form
from jobs.views.start import go_to


@require_POST
def revise(request: HttpRequest, id: str) -> HttpResponse:
    """Start the search from the check page, update that page, or try a stopped job again."""
    access = Access.by_id(id)
    job = access.owned_job()
    form = revision_form(request, job)
    if job.state not in job.REVISABLE:
        if form.is_valid() and form.changes_nothing():  # a second click
            return redirect(job.owner_path)
        raise Refusal(
            "These changes were not applied, because the job was started meanwhile, perhaps in another tab. "
            "Reload this page to see it. You can then cancel it and change it, or rerun it once it has ended.",
            409,
        )
    if not form.is_valid():
        return render_job(request, access, form)
    is_same_study = not (form.files.keys() | form.removed) & {"data", "labels"}
    is_confirmed = job.kind == Job.Kind.PREDICT or ("start" in request.POST and is_same_study)
    services.revise(job, form.submission(), confirmed=is_confirmed)
    return redirect(job.owner_path)


@require_POST
def cancel(request: HttpRequest, id: str) -> HttpResponse:
    return redirect(services.cancel(Access.by_id(id).owned_job()).owner_path)


@require_POST
def delete(request: HttpRequest, id: str) -> HttpResponse:
    services.delete(Access.by_id(id).owned_job())
    return redirect(reverse("jobs") + "?deleted#outcome")


@require_POST
def rerun(request: HttpRequest, id: str) -> HttpResponse:
    """A prediction, or an addition to a search, starts at once. Any other rerun stops at the check page."""
    job = Access.by_id(id).owned_job()
    is_prediction = job.kind == Job.Kind.PREDICT and job.state == Job.State.DONE
    form = PredictForm(request, job) if is_prediction else RerunForm(request, job.as_finished_search())
    form.require_valid()
    is_confirmed = is_prediction or not request.POST.keys().isdisjoint(ADDITIONS)
    sender = Sender.of_browser(request)
    return go_to(services.rerun(sender, job, form.submission(), confirmed=is_confirmed), sender)


@require_POST
def predict_example(request: HttpRequest, id: str) -> HttpResponse:
    job = Access.by_id(id).job.as_finished_search()
    if not job.is_example:
        raise Refusal("Only the example has samples set aside.", 404)
    sender = Sender.of_browser(request)
    return go_to(services.predict_example(sender, job), sender)
