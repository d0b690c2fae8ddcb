"""The buttons on a job's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from jobs import errands, services
from jobs.access import Access
from jobs.forms.annotation import AnnotationForm
from jobs.forms.rerun import RerunForm
from jobs.refusal import Refusal
from jobs.sender import Sender
from jobs.views.job import render_job, revision_form
from jobs.views.start import go_to
from predictor.errors import InputError


@require_POST
def revise(request: HttpRequest, id: str) -> HttpResponse:
    """Start the search from the check page, update that page, or try a stopped job again."""
    access = Access.by_id(id)
    job = access.owned_job()
    if job.state not in job.REVISABLE:  # a second click, or a page left open in another tab
        return redirect(job.owner_path)
    form = revision_form(request, job)
    if not form.is_valid():
        return render_job(request, access, form)
    is_same_study = not form.uploads.keys() & {"data", "labels"} and "labels" not in form.dropped
    services.revise(job, form.submission(), confirmed="start" in request.POST and is_same_study)
    return redirect(job.owner_path)


@require_POST
def cancel(request: HttpRequest, id: str) -> HttpResponse:
    return redirect(services.cancel(Access.by_id(id).owned_job()).owner_path)


@require_POST
def delete(request: HttpRequest, id: str) -> HttpResponse:
    services.delete(Access.by_id(id).owned_job())
    return redirect("jobs")


@require_POST
def rerun(request: HttpRequest, id: str) -> HttpResponse:
    """A permutation test starts at once. Any other rerun stops at the check page."""
    job = Access.by_id(id).owned_job().as_finished_search()
    form = RerunForm(request.POST)
    sender = Sender.of_browser(request)
    confirmed = "permutations" in request.POST
    return go_to(services.rerun(sender, job, form.submission(job), confirmed=confirmed), sender)


@require_POST
def save_candidate(request: HttpRequest, id: str) -> HttpResponse:
    job = Access.by_id(id).owned_job()
    errands.save_candidate(job, request.POST.get("candidate", ""))
    return redirect(f"{job.owner_path}#saved-predictors")


@require_POST
def annotate(request: HttpRequest, id: str) -> HttpResponse:
    job = Access.by_id(id).owned_job()
    form = AnnotationForm(request, job)
    form.require_valid()
    if not form.uploads and not form.dropped:
        raise InputError("Choose a probe map or a file of gene sets.")
    errands.annotate(job, form.uploads, form.dropped)
    return redirect(f"{job.owner_path}#gene-sets")


@require_POST
def predict_example(request: HttpRequest, id: str) -> HttpResponse:
    job = Access.by_id(id).job.as_finished_search()
    if not job.is_example:
        raise Refusal("Only the example has samples set aside.", 404)
    sender = Sender.of_browser(request)
    return go_to(services.predict_example(sender, job), sender)
