"""A job's files as responses. Nothing here waits for a worker."""

import tempfile
from pathlib import Path

from django.http import FileResponse
from django.utils.text import slugify

from jobs import files, follow_ups
from jobs.access import Access
from jobs.models import Chunk, Job
from jobs.predictors import candidate_file
from jobs.refusal import Refusal

ZIP_NAME = "result.zip"
ZIP_BYTES_IN_MEMORY = 64 * 10**6  # so that a result can be fetched from a server whose disk is full

# Plots carry their own styles, and nothing in a file may run.
_FILE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox allow-downloads"
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
}


class NotReady(Refusal):
    """A worker is still making the file."""

    def __init__(self) -> None:
        super().__init__("This file is still being made. Try again in a few seconds.", 503)


def download(access: Access, name: str) -> FileResponse:
    """A result file, the zip of them all, or for the owner an upload (`inputs/data`, `inputs/labels`, ...)."""
    job = access.job
    if name.startswith("inputs/"):
        key = name.removeprefix("inputs/")
        if path := files.input_path(access.owned_job(), key):
            return file_response(path, job.inputs[key]["name"], "application/octet-stream")
    if job.state != Job.State.DONE:
        raise Refusal("This job has no result files, because it has not finished.", 404)
    if name == ZIP_NAME:
        return _zip(access)
    is_coming = _is_being_made(access, name)  # asked first, or a file could appear between the two looks
    # Only names from the folder's own listing are served, so no spelling of a path can reach anything else.
    if name in access.result_files():
        return file_response(files.path(job, "result", name))
    if is_coming:
        raise NotReady
    if name in access.withheld_files():
        raise Refusal(
            "This predictor holds the expression values of training samples, so only the owner's link can "
            "download it. The read-only link can still predict with it.",
            403,
        )
    raise Refusal("This job has no file of that name.", 404)


def request_pngs(job: Job) -> bool:
    """Have the plots drawn as PNG, unless that is done or has just failed. True if they are on their way."""
    has_failed = job.chunks.filter(step=Chunk.Step.PNGS).exclude(error="").exists()
    return not has_failed and follow_ups.draw_pngs(job) is not None


def _is_being_made(access: Access, name: str) -> bool:
    if name.endswith(".png"):
        return name.removesuffix("png") + "svg" in access.result_files() and request_pngs(access.job)
    saving = access.job.chunks.filter(step=Chunk.Step.CANDIDATE, error="")
    return any(candidate_file(chunk.arguments["candidate"]) == name for chunk in saving)


def _zip(access: Access) -> FileResponse:
    from predictor.report.archive import write_zip

    job = access.job
    archive = tempfile.SpooledTemporaryFile(ZIP_BYTES_IN_MEMORY)  # noqa: SIM115 (the response closes it)
    write_zip(files.path(job, "result"), archive, exclude=access.withheld_files())
    archive.seek(0)
    study = slugify(job.inputs["data"]["name"].lstrip(".").partition(".")[0], allow_unicode=True)[:80] or "prophet"
    content = "result" if job.kind == Job.Kind.TRAIN else "predictions"
    return FileResponse(archive, as_attachment=True, filename=f"{study}-{content}.zip", content_type="application/zip")


def file_response(path: Path, name: str = "", content_type: str = "") -> FileResponse:
    content_type = content_type or _CONTENT_TYPES.get(path.suffix, "application/octet-stream")
    return FileResponse(
        path.open("rb"),
        as_attachment=not content_type.startswith("image/"),
        filename=name or path.name,
        content_type=content_type,
        headers={"Content-Security-Policy": _FILE_POLICY},
    )
