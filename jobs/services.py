"""What users can do to jobs. The pages and the API both come here."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import OperationalError, transaction
from django.utils import timezone

from jobs import disk, files, limits, mail
from jobs.models import Job, Trash
from jobs.refusal import Refusal
from jobs.runtime import dispatch, workers
from jobs.sender import Sender
from predictor import example


@dataclass(frozen=True)
class Submission:
    """What a form or an API call asks for, once validated."""

    options: dict[str, Any] = field(default_factory=dict)
    uploads: Mapping[str, File] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()  # earlier uploads that are no longer wanted
    email: str = ""
    source: Job | None = None

    @property
    def size(self) -> int:
        return sum(upload.size for upload in self.uploads.values())


def submit(sender: Sender, kind: str, submission: Submission, **fields: Any) -> Job:
    with _new_job(sender, kind, submission, **fields) as job:
        job.inputs = files.store_uploads(job, submission.uploads)
    return job


def submit_example(sender: Sender) -> Job:
    with _opened(data=example.TRAIN, gene_map=example.GENE_MAP) as uploads:
        return submit(sender, Job.Kind.TRAIN, Submission(uploads=uploads), is_example=True)


def predict_example(sender: Sender, source: Job) -> Job:
    with _opened(data=example.NEW_SAMPLES) as uploads:
        return submit(sender, Job.Kind.PREDICT, Submission(uploads=uploads, source=source), is_example=True)


def rerun(sender: Sender, original: Job, submission: Submission, *, confirmed: bool) -> Job:
    """A new job on an earlier one's files, and any that were sent anew. Either can be deleted without the other."""
    replaced = {*submission.uploads, *submission.dropped}
    kept = {name: stored for name, stored in original.inputs.items() if name not in replaced}
    with _new_job(sender, original.kind, submission, confirmed=confirmed, original=original) as job:
        job.inputs = kept | files.store_uploads(job, submission.uploads)
        job.is_example = original.is_example and "data" in kept
        for stored in kept.values():
            files.share(original, job, stored["path"])
        if original.dataset_key:
            job.dataset_key = original.dataset_key
            files.share(original, job, "dataset.npz")
    return job


def revise(job: Job, submission: Submission, *, confirmed: bool) -> None:
    """Start a checking, failed or cancelled job afresh, with new options and with any files that were sent anew."""
    limits.check_disk(job.client, submission.size)
    added = unwanted = files.store_uploads(job, submission.uploads)
    try:
        with dispatch.locked(job.pk) as job:
            if job.state not in Job.REVISABLE:
                raise Refusal("This job has already been started, so it cannot be changed.", 409)
            limits.check_active_jobs(job.client)
            replaced = {name: job.inputs.pop(name) for name in {*added, *submission.dropped} & job.inputs.keys()}
            job.inputs |= added
            job.is_example &= "data" not in added
            job.options = submission.options
            job.source = submission.source
            job.confirmed = confirmed
            mail.request(job, submission.email)
            dispatch.begin(job)
        unwanted = replaced
    finally:
        files.discard_inputs(job, unwanted)


def cancel(job: Job) -> Job:
    """Stop a job. One that has already ended stays as it is."""
    with dispatch.locked(job.pk) as job:
        if job.state in (*Job.ACTIVE, Job.State.CHECKING):
            dispatch.end(job, Job.State.CANCELLED)
    return job


def delete(job: Job) -> None:
    try:
        _delete_row(job)
    except OperationalError as error:
        if not disk.is_unwritable(error):
            raise
        files.remove_job_folder(job.folder)  # SQLite needs room even to delete
        _delete_row(job)
    if not files.remove_job_folder(job.folder):
        raise Refusal(
            "The job's links no longer work, but its files are still on the server, whose disk cannot be written. "
            "They will be removed as soon as it can. Please tell the server's operator.",
            503,
        )


@transaction.atomic
def _delete_row(job: Job) -> None:
    Trash.objects.create(folder=job.folder, due=workers.leases_from_now(1))
    for row in Job.objects.select_for_update().filter(pk=job.pk):
        row.delete()


@contextmanager
def _new_job(sender: Sender, kind: str, submission: Submission, **fields: Any) -> Iterator[Job]:
    """Gives a job whose folder is to be filled, then queues it. If anything fails, nothing is left behind."""
    limits.check_disk(sender.client, submission.size)
    job = Job(kind=kind, client=sender.client, browser=sender.browser, **fields)
    job.options = submission.options
    job.source = submission.source
    trash = Trash.objects.create(folder=job.folder, due=timezone.now() + timedelta(hours=1))
    try:
        yield job
        with transaction.atomic():
            limits.check_active_jobs(job.client)
            limits.check_disk(job.client, files.size(job))
            mail.request(job, submission.email)
            job.save()
            dispatch.begin(job)
            job.save()
            trash.delete()
    except Exception:
        files.remove_job_folder(job.folder)
        raise


@contextmanager
def _opened(**paths: Path) -> Iterator[dict[str, File]]:
    with ExitStack() as stack:
        yield {name: File(stack.enter_context(path.open("rb")), path.name) for name, path in paths.items()}
