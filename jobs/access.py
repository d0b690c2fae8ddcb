"""What each of a job's two links may reach. Every route goes through here."""

import re
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse

from jobs import files
from jobs.models import Job
from jobs.predictors import holds_training_values
from jobs.refusal import Refusal, no_such_job
from jobs.status import Status, status_of

PAGE_NAME = "page.html"  # a fragment of the job's page, not a download


@dataclass(frozen=True)
class Access:
    job: Job
    is_owner: bool

    @classmethod
    def by_id(cls, secret: str) -> Access:
        if not re.fullmatch("[0-9a-f]{32}", secret):
            raise no_such_job()
        job = Job.objects.filter(Q(owner_id=secret) | Q(view_id=secret)).first()
        if not job:
            raise no_such_job()
        return cls(job, job.owner_id == secret)

    @property
    def id(self) -> str:
        return self.job.owner_id if self.is_owner else self.job.view_id

    @property
    def path(self) -> str:
        return reverse("job", args=[self.id])

    def status(self) -> Status:
        """Why a job failed is for its owner, since the reason may quote the file."""
        status = status_of(self.job)
        if self.job.state == Job.State.FAILED and not self.is_owner:
            return status._replace(message="This job could not go on. Its owner’s link says why.")
        return status

    def owned_job(self) -> Job:
        if not self.is_owner:
            raise Refusal("This is the read-only link. Only the owner's link can do that.", 403)
        return self.job

    def result_files(self) -> list[str]:
        """The names of the result files that this link may download."""
        return [name for name in self._stored_files() if self._may_have(name)]

    def withheld_files(self) -> list[str]:
        return [name for name in self._stored_files() if not self._may_have(name)]

    def _stored_files(self) -> list[str]:
        names = files.list_files(files.path(self.job, "result")) if self.job.state == Job.State.DONE else []
        return [name for name in names if name != PAGE_NAME]

    def _may_have(self, name: str) -> bool:
        if self.is_owner or "predictor" not in name or not name.endswith(".json"):
            return True
        # A predictor is withheld unless it is known to be free of training values.
        entries = [saved for saved in self.job.predictors if saved["file"] == name]
        return any(not holds_training_values(saved["candidate"]) for saved in entries)


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
