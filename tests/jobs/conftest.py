"""The site in one process. The broker is a list, and chunks run when the test says so, or else at once."""

import io
import operator
from collections import deque

import pytest

from jobs.models import Job
from jobs.runtime import dispatch, turns, workers
from jobs.runtime.execute import run_next
from tests.helpers import matrix_text, synthetic

QUICK = {"rankers": "f-ratio", "classifiers": "dlda", "sizes": "2,5"}


class Broker:
    def __init__(self):
        self.messages = deque()
        self.is_paused = False

    def wake(self, queue, threads=1):
        self.messages.extend([queue] * threads)
        if not self.is_paused:
            self.resume()

    def run_one(self):
        """The next message that finds a chunk to run."""
        while self.messages:
            queue = self.messages.popleft()
            if turns.line(queue):
                return run_next(queue)

    def resume(self):
        self.is_paused = True
        while self.messages:
            self.run_one()
        self.is_paused = False


@pytest.fixture(autouse=True)
def broker(transactional_db, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "jobs"
    settings.LEASE_SECONDS = 3600
    for queue in (workers.SEARCH, workers.QUICK):
        workers.report("test", queue, threads=1)
    broker = Broker()
    monkeypatch.setattr(dispatch, "wake", broker.wake)
    monkeypatch.setattr(dispatch._messenger, "submit", operator.call)
    return broker


def upload(text=None, name="study.tsv"):
    file = io.BytesIO((matrix_text(synthetic()) if text is None else text).encode())
    file.name = name
    return file


@pytest.fixture
def train(client):
    """Submit a quick search through the API."""

    def submit(**fields):
        response = client.post("/api/v1/train", {"data": upload(), **QUICK, **fields})
        assert response.status_code == 202, response.content
        return Job.objects.get(owner_id=response.json()["id"])

    return submit


def job_of(response):
    assert response.status_code == 302, response.content
    return Job.objects.get(owner_id=response.url.split("/")[2])


def state(client, job):
    return client.get(f"/api/v1/jobs/{job.owner_id}").json()


def download(client, secret, name):
    response = client.get(f"/api/v1/jobs/{secret}/files/{name}")
    assert response.status_code == 200, response.content
    return response.getvalue()


def stored_files(settings):
    return sorted(settings.MEDIA_ROOT.rglob("*"))
