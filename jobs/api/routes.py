"""The routes under /api/v1/. Refusals are raised, and `jobs.views.errors` turns them into JSON."""

import json
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from ninja import NinjaAPI, Status, Swagger

import predictor
from jobs import check_files, downloads, follow_ups, mail, services
from jobs.access import Access, absolute_url
from jobs.api.schemas import Accepted, JobState, Problem, SavedPredictor, candidate_body, multipart_body
from jobs.descriptions import result_of
from jobs.forms.base import JobForm
from jobs.forms.predict import PredictForm
from jobs.forms.rerun import RerunForm
from jobs.forms.train import TrainForm
from jobs.models import Job
from jobs.predictors import candidate_file, holds_training_values
from jobs.refusal import Refusal
from jobs.reruns import Link, original_of, reruns_of
from jobs.sender import Sender
from jobs.views.errors import RETRY_SECONDS
from predictor.errors import InputError

api = NinjaAPI(
    title="Prophet",
    version=predictor.__version__,
    description="Train class predictors on gene-expression data, and predict with them.",
    urls_namespace="api",
    docs=Swagger(settings={"validatorUrl": None}),  # or the page would call swagger.io
)

_PROBLEMS = {frozenset({400, 403, 404, 409, 429, 503, 507}): Problem}
_ANY_FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {"schema": {"format": "binary"}}}}}}


@api.post("/train", response={202: Accepted, **_PROBLEMS}, openapi_extra=multipart_body(TrainForm()))
def train(request: HttpRequest) -> Status:
    """Start a search. Options are checked at once; a problem in a file shows as a failed job."""
    submission = _submission(request, TrainForm(request))
    return _accepted(request, services.submit(Sender.of_api(request), Job.Kind.TRAIN, submission))


@api.post("/predict", response={202: Accepted, **_PROBLEMS}, openapi_extra=multipart_body(PredictForm()))
def predict(request: HttpRequest) -> Status:
    """Classify new samples, with either a stored predictor (`job`) or a `predictor` file."""
    submission = _submission(request, PredictForm(request))
    return _accepted(request, services.submit(Sender.of_api(request), Job.Kind.PREDICT, submission))


@api.post("/jobs/{id}/rerun", response={202: Accepted, **_PROBLEMS}, openapi_extra=multipart_body(RerunForm()))
def rerun(request: HttpRequest, id: str) -> Status:
    """Run a finished search again, as a new job, with only the options sent changed. Needs the owner's id.

    Send `permutations`, `operating_point` or `learning_curve` to add that to the same search.
    """
    original = Access.by_id(id).owned_job().as_finished_search()
    submission = _submission(request, RerunForm(request, original))
    return _accepted(request, services.rerun(Sender.of_api(request), original, submission, confirmed=True))


@api.get("/jobs/{id}", response={200: JobState, **_PROBLEMS})
def get_job(request: HttpRequest, id: str) -> dict[str, Any]:
    """A job's state and, once it is done, its result."""
    return _state(Access.by_id(id))


@api.delete("/jobs/{id}", response={204: None, **_PROBLEMS})
def delete_job(request: HttpRequest, id: str) -> Status:
    """Delete a job with all its data. Needs the owner's id."""
    services.delete(Access.by_id(id).owned_job())
    return Status(204, None)


@api.post("/jobs/{id}/cancel", response={200: JobState, **_PROBLEMS})
def cancel_job(request: HttpRequest, id: str) -> dict[str, Any]:
    """Stop a job. One that has already ended stays as it is. Needs the owner's id."""
    return _state(Access(services.cancel(Access.by_id(id).owned_job()), is_owner=True))


@api.get("/jobs/{id}/files/{path:name}", response=_PROBLEMS, openapi_extra=_ANY_FILE, url_name="file")
def get_file(request: HttpRequest, id: str, name: str) -> HttpResponseBase:
    """One of the job's `files`, a plot as `plots/NAME.png`, or everything as `result.zip`."""
    return downloads.download(Access.by_id(id), name)


@api.post(
    "/jobs/{id}/predictors",
    response={frozenset({201, 202}): SavedPredictor, **_PROBLEMS},
    openapi_extra=candidate_body(),
)
def save_predictor(request: HttpRequest, id: str, response: HttpResponse) -> Status:
    """Save another candidate as a predictor: 202 while a worker fits it, then 201. Needs the owner's id."""
    job = Access.by_id(id).owned_job()
    candidate = _candidate(request)
    chunk = follow_ups.save_candidate(job, candidate)
    is_waiting = chunk is not None and job.chunks.filter(pk=chunk.pk).exists()
    if is_waiting:
        response["Retry-After"] = RETRY_SECONDS
    saved = job.predictor_of(candidate)
    file = saved["file"] if saved else candidate_file(candidate)
    answer = {
        "candidate": candidate,
        "file": file,
        "url": absolute_url(request, reverse("api:file", args=[id, file])),
        "holds_training_values": holds_training_values(candidate),
        "message": "The headline error belongs to the automatic choice, and not to a candidate that you pick.",
    }
    return Status(202 if is_waiting else 201, answer)


def _submission(request: HttpRequest, form: JobForm) -> services.Submission:
    own_origins = (None, settings.PUBLIC_URL, f"{request.scheme}://{request.get_host()}")
    if request.headers.get("Origin") not in own_origins:
        raise Refusal("Pages of other sites may not start jobs here.", 403)
    if request.content_type == "application/json":
        raise InputError("Send the options as form fields, and not as JSON. With curl, write -F NAME=VALUE.")
    for name in (*request.POST, *request.FILES):
        if name not in form.fields:
            raise InputError(f"There is no option called {name[:40]!r}.")
        if name in form.upload_names and name != "genes" and request.POST.get(name):
            raise InputError(f"{name!r} must be a file. With curl, write -F {name}=@FILE.", name)
        if name not in form.upload_names and name in request.FILES:
            raise InputError(f"{name!r} must be text, and not a file.", name)
    form.is_from_api = True
    form.require_valid()
    return form.submission()


def _accepted(request: HttpRequest, job: Job) -> Status:
    urls = {"url": absolute_url(request, job.owner_path), "view_url": absolute_url(request, job.view_path)}
    warnings = [note] if (note := mail.NOTES.get(job.mail_state)) else []
    return Status(202, {"id": job.owner_id, "view_id": job.view_id, **urls, "warnings": warnings})


def _state(access: Access) -> dict[str, Any]:
    job = access.job
    if job.state == Job.State.DONE:
        downloads.request_pngs(job)
    refusal = check_files.refusal_of(job) if access.is_owner else {}
    original = original_of(access)
    return access.status()._asdict() | {
        "kind": job.kind,
        "state": _state_name(job),
        "field": job.message_field or None,
        "remedies": refusal.get("remedies", {}),
        "absent_genes": refusal.get("absent_genes", []),
        "previews": refusal.get("previews", []),
        "expires": job.expires and job.expires.isoformat(),
        "result": result_of(job),
        "files": access.result_files(),
        "predictors": job.predictors,
        "original": original and _linked_job(original),
        "reruns": [_linked_job(link) for link in reruns_of(access)],
    }


def _state_name(job: Job) -> str:
    return Job.State.QUEUED.value if job.state == Job.State.CHECKING else str(job.state)


def _linked_job(link: Link) -> dict[str, Any]:
    return {"view_id": link.access.job.view_id, "state": _state_name(link.access.job), "changes": link.changes}


def _candidate(request: HttpRequest) -> str:
    if request.content_type != "application/json":
        return request.POST.get("candidate", "")
    try:
        return str(json.loads(request.body)["candidate"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError('The body must be JSON such as {"candidate": "ID"}.', "candidate") from error
