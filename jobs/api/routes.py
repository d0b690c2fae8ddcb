"""The routes under /api/v1/. Refusals are raised, and `jobs.views.errors` turns them into JSON."""

import json
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse
from ninja import NinjaAPI, Status, Swagger

import predictor
from jobs import errands, files, mail, services
from jobs.access import Access, absolute_url, holds_training_values
from jobs.api.schemas import Accepted, JobState, Problem, SavedPredictor, candidate_body, multipart_body
from jobs.forms.base import JobForm
from jobs.forms.predict import PredictForm
from jobs.forms.train import TrainForm
from jobs.models import Job
from jobs.refusal import Refusal
from jobs.sender import Sender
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
    return _accept(request, Job.Kind.TRAIN, TrainForm(request))


@api.post("/predict", response={202: Accepted, **_PROBLEMS}, openapi_extra=multipart_body(PredictForm()))
def predict(request: HttpRequest) -> Status:
    """Classify new samples, with either a finished search (`job`) or a `predictor` file."""
    return _accept(request, Job.Kind.PREDICT, PredictForm(request))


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
    return Access.by_id(id).download(name)


@api.post("/jobs/{id}/predictors", response={201: SavedPredictor, **_PROBLEMS}, openapi_extra=candidate_body())
def save_predictor(request: HttpRequest, id: str) -> Status:
    """Save another candidate as a predictor. Needs the owner's id."""
    job = Access.by_id(id).owned_job()
    saved = errands.save_candidate(job, _candidate(request))
    url = absolute_url(request, reverse("api:file", args=[id, saved["file"]]))
    message = "The headline error belongs to the automatic choice, and not to a candidate that you pick."
    return Status(201, saved | {"url": url, "holds_training_values": holds_training_values(saved), "message": message})


def _accept(request: HttpRequest, kind: str, form: JobForm) -> Status:
    own_origins = (None, settings.PUBLIC_URL, f"{request.scheme}://{request.get_host()}")
    if request.headers.get("Origin") not in own_origins:
        raise Refusal("Pages of other sites may not start jobs here.", 403)
    for name in (*request.POST, *request.FILES):
        if name not in form.fields:
            raise InputError(f"There is no option called {name[:40]!r}.")
        if name in form.upload_names and name != "genes" and request.POST.get(name):
            raise InputError(f"{name!r} must be a file. With curl, write -F {name}=@FILE.", name)
        if name not in form.upload_names and name in request.FILES:
            raise InputError(f"{name!r} must be text, and not a file.", name)
    form.require_valid()
    job = services.submit(Sender.of_api(request), kind, form.submission())
    urls = {"url": absolute_url(request, job.owner_path), "view_url": absolute_url(request, job.view_path)}
    warnings = [note] if (note := mail.NOTES.get(job.mail_state)) else []
    return Status(202, {"id": job.owner_id, "view_id": job.view_id, **urls, "warnings": warnings})


def _state(access: Access) -> dict[str, Any]:
    job = access.job
    name = "result.json" if job.kind == Job.Kind.TRAIN else "prediction.json"
    return access.status()._asdict() | {
        "kind": job.kind,
        "state": Job.State.QUEUED.value if job.state == Job.State.CHECKING else str(job.state),
        "field": job.message_field or None,
        "expires": job.expires and job.expires.isoformat(),
        "result": json.loads(files.path(job, "result", name).read_bytes()) if job.state == Job.State.DONE else None,
        "files": access.result_files(),
    }


def _candidate(request: HttpRequest) -> str:
    if request.content_type != "application/json":
        return request.POST.get("candidate", "")
    try:
        return str(json.loads(request.body)["candidate"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError('The body must be JSON such as {"candidate": "ID"}.', "candidate") from error
