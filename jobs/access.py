"""What each of a job's two links may reach. Every route goes through here."""

import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.http import FileResponse, HttpRequest

from jobs import errands, files
from jobs.models import Job
from jobs.refusal import Refusal, no_such_job
from jobs.status import Status, status_of
from predictor.errors import InputError
from predictor.methods import CLASSIFIERS

ZIP_NAME = "result.zip"
PAGE_NAME = "page.html"  # a fragment of the job's page, not a download

# Plots carry their own styles, and nothing in a file may run.
_FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox allow-downloads"
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".zip": "application/zip",
}


@dataclass(frozen=True)
class Access:
    job: Job
    is_owner: bool

    @classmethod
    def by_id(cls, secret: str) -> "Access":
        if not re.fullmatch("[0-9a-f]{32}", secret):
            raise no_such_job()
        job = Job.objects.filter(Q(owner_id=secret) | Q(view_id=secret)).first()
        if not job:
            raise no_such_job()
        return cls(job, job.owner_id == secret)

    @property
    def id(self) -> str:
        return self.job.owner_id if self.is_owner else self.job.view_id

    def status(self) -> Status:
        """Why a job failed is for its owner, since the reason may quote the file."""
        status = status_of(self.job)
        if self.job.state == Job.State.FAILED and not self.is_owner:
            return status._replace(message="This job could not go on. Its owner's link says why.")
        return status

    def owned_job(self) -> Job:
        if not self.is_owner:
            raise Refusal("This is the read-only link. Only the owner's link can do that.", 403)
        return self.job

    def result_files(self) -> list[str]:
        """The names of the result files that this link may download."""
        return [name for name in self._all_result_files() if not self._is_withheld(name)]

    def download(self, name: str) -> FileResponse:
        """A result file, the zip of them all, or for the owner an upload (`inputs/data`, `inputs/labels`, ...)."""
        if name.startswith("inputs/"):
            job, field = self.owned_job(), name.removeprefix("inputs/")
            if path := files.input_path(job, field):
                return file_response(path, job.inputs[field]["name"], "application/octet-stream")
        if self.job.state != Job.State.DONE:
            raise Refusal("This job has no result files, because it has not finished.", 404)
        if name == ZIP_NAME:
            return self._zip()
        if name.endswith(".png") and name.removesuffix("png") + "svg" in self._all_result_files():
            errands.ensure_pngs(self.job)
        # Only names from the folder's own listing are served, so no spelling of a path can reach anything else.
        if name not in self._all_result_files() or name == PAGE_NAME:
            raise Refusal("This job has no file of that name.", 404)
        if self._is_withheld(name):
            raise Refusal(
                "This predictor holds the expression values of training samples, so only the owner's link can "
                "download it. The read-only link can still predict with it.",
                403,
            )
        return file_response(files.path(self.job, "result", name))

    def _all_result_files(self) -> list[str]:
        return files.list_files(files.path(self.job, "result")) if self.job.state == Job.State.DONE else []

    def _is_withheld(self, name: str) -> bool:
        if name == PAGE_NAME:
            return True
        if self.is_owner or "predictor" not in name or not name.endswith(".json"):
            return False
        # A predictor is withheld unless it is known to be free of training values.
        return all(holds_training_values(saved) for saved in self.job.predictors if saved["file"] == name)

    def _zip(self) -> FileResponse:
        from predictor.report.archive import write_zip

        with suppress(Refusal, InputError):  # the SVG plots are there in any case
            errands.ensure_pngs(self.job)
        archive = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        withheld = [name for name in self._all_result_files() if self._is_withheld(name)]
        write_zip(files.path(self.job, "result"), archive, exclude=withheld)
        archive.seek(0)
        return FileResponse(archive, as_attachment=True, filename=f"prophet-{ZIP_NAME}", content_type="application/zip")


def holds_training_values(saved: dict[str, Any]) -> bool:
    """Of an item of `Job.predictors`. It is asked of the classifier each time, since a stored answer can be wrong."""
    classifier = CLASSIFIERS.get(saved["candidate"].rpartition("_")[2])
    return classifier is None or classifier.holds_training_values


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def file_response(path: Path, name: str = "", content_type: str = "") -> FileResponse:
    content_type = content_type or _CONTENT_TYPES.get(path.suffix, "application/octet-stream")
    return FileResponse(
        path.open("rb"),
        as_attachment=not content_type.startswith("image/"),
        filename=name or path.name,
        content_type=content_type,
        headers={"Content-Security-Policy": _FILE_POLICY},
    )
