"""The database is the record of all work. The broker only carries hints about what to look at next."""

import re
import secrets
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from jobs.refusal import Refusal


def new_secret() -> str:
    return secrets.token_hex(16)


def new_name() -> str:
    """A unique name that gives access to nothing, and so may appear in paths and logs."""
    return secrets.token_hex(8)


class Job(models.Model):
    """A search or a prediction.

    queued -> running -> done, and either of the first two -> failed or cancelled. A search from the browser goes
    queued -> checking once its file is read. Its owner can send a checking, failed or cancelled job back to queued.
    """

    class Kind(models.TextChoices):
        TRAIN = "train"
        PREDICT = "predict"

    class State(models.TextChoices):
        QUEUED = "queued"
        CHECKING = "checking", "Waiting for you"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Mail(models.TextChoices):
        NONE = ""
        PENDING = "pending"
        SENDING = "sending"
        SENT = "sent"
        UNDELIVERABLE = "undeliverable"
        OVER_LIMIT = "over-limit"
        UNAVAILABLE = "unavailable"

    ACTIVE = (State.QUEUED, State.RUNNING)
    REVISABLE = (State.CHECKING, State.FAILED, State.CANCELLED)
    UNSTARTED_DAYS = 7  # how long an upload is kept if its search is never started

    chunks: models.Manager[Chunk]
    reruns: models.QuerySet[Job]

    owner_id = models.CharField(max_length=32, unique=True, default=new_secret)
    view_id = models.CharField(max_length=32, unique=True, default=new_secret)
    folder = models.CharField(max_length=16, unique=True, default=new_name)
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    created = models.DateTimeField(default=timezone.now)
    changed = models.DateTimeField(default=timezone.now)  # when it was last submitted, or ended

    client = models.CharField(max_length=64, db_index=True)  # a keyed hash of the sender's address
    browser = models.CharField(max_length=64, blank=True, db_index=True)  # a hash of its cookie; empty for the API
    disk_bytes = models.BigIntegerField(default=0)  # what it keeps
    working_bytes = models.BigIntegerField(default=0)  # set aside for a search's chunks, until it ends

    inputs = models.JSONField(default=dict)  # field -> {"name": as uploaded, "path": inside the folder}
    options = models.JSONField(default=dict)
    confirmed = models.BooleanField(default=True)  # False until the user has seen the check page
    is_example = models.BooleanField(default=False)
    source = models.ForeignKey("self", models.SET_NULL, null=True)  # the job whose predictor a prediction uses
    original = models.ForeignKey("self", models.SET_NULL, null=True, related_name="reruns")  # what a rerun repeats

    dataset_key = models.CharField(max_length=64, blank=True)  # what the stored dataset was built from
    plan_key = models.CharField(max_length=64, blank=True)  # the code that planned the chunks
    estimated_seconds = models.FloatField(default=0)
    spent_seconds = models.FloatField(default=0)
    chunks_total = models.IntegerField(default=0)
    chunks_sent = models.IntegerField(default=0)
    chunks_done = models.IntegerField(default=0)

    message = models.TextField(blank=True)  # why it failed, or what the user must choose
    message_field = models.CharField(max_length=40, blank=True)
    predictors = models.JSONField(default=list)  # the saved ones, main one first; see `steps.candidates`

    email = models.EmailField(blank=True)
    mail_state = models.CharField(max_length=15, choices=Mail, blank=True)
    mail_due = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"Job {self.pk}"

    @property
    def title(self) -> str:
        more = sum(bool(re.fullmatch(r"data_\d+", field)) for field in self.inputs)
        return self.inputs["data"]["name"] + (f" and {more} more" if more else "")

    @property
    def owner_path(self) -> str:
        return reverse("job", args=[self.owner_id])

    @property
    def view_path(self) -> str:
        return reverse("job", args=[self.view_id])

    @property
    def expires(self) -> datetime | None:
        limits = [settings.RETENTION_DAYS, 0 if self.confirmed else self.UNSTARTED_DAYS]
        days = min(filter(None, limits), default=None)
        return self.changed + timedelta(days=days) if days else None

    def as_finished_search(self) -> Job:
        if self.kind != self.Kind.TRAIN or self.state != self.State.DONE:
            raise Refusal("This needs a finished search.", 409)
        return self

    def predictor_of(self, candidate: str | None) -> dict[str, Any] | None:
        """The saved predictor of a candidate, or the main one if none is named."""
        return next((saved for saved in self.predictors if candidate in (None, saved["candidate"])), None)


class Chunk(models.Model):
    """A piece of a job that is waiting for a worker or running on one. A finished chunk's row is deleted."""

    class Step(models.TextChoices):
        PREPARE = "prepare"
        SEARCH = "search"
        REPORT = "report"
        PREDICT = "predict"
        # Follow-ups are done on a finished job, and their failure is not the job's.
        CANDIDATE = "candidate"
        ANNOTATE = "annotate"
        PNGS = "pngs"

    FOLLOW_UPS = (Step.CANDIDATE, Step.ANNOTATE, Step.PNGS)

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    job_id: int
    client: str  # its job's, where `turns.line` has added it
    step = models.CharField(max_length=10, choices=Step)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=10)
    claim = models.CharField(max_length=16, blank=True)  # empty while it waits
    worker = models.CharField(max_length=40, blank=True)
    due = models.DateTimeField()  # the end of the lease or, while it waits, the earliest that it may start
    tries = models.IntegerField(default=0)  # the attempts from which no worker has come back
    waits_for_disk = models.BooleanField(default=False)  # its last attempt could not write
    error = models.TextField(blank=True)  # of a follow-up, kept for its page
    error_field = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return f"Job {self.job_id}, {self.step}"


class Turn(models.Model):
    """Time that a worker has lately spent on a job. It outlives the job, or deleting jobs would win more turns."""

    client = models.CharField(max_length=64)
    job_number = models.BigIntegerField()
    seconds = models.FloatField()
    ended = models.DateTimeField(default=timezone.now, db_index=True)


class Worker(models.Model):
    """A background process's latest sign of life."""

    name = models.CharField(max_length=40)
    queue = models.CharField(max_length=10)
    host = models.CharField(max_length=255)
    threads = models.IntegerField()
    compiling = models.BooleanField(default=False)
    seen = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_per_process")]


class MailRequest(models.Model):
    """Counts towards the email limits. It outlives its job, or deleting jobs would lift the limits."""

    recipient = models.CharField(max_length=64, db_index=True)  # a keyed hash
    client = models.CharField(max_length=64, db_index=True)
    created = models.DateTimeField(default=timezone.now)


class Trash(models.Model):
    """A folder with no job, which the sweep removes in case a crash cut its upload or its deletion short."""

    folder = models.CharField(max_length=16)
    due = models.DateTimeField()  # when nothing can be writing to it any more
