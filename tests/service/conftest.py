import email
import email.policy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from aiosmtpd.controller import Controller

from tests.helpers import matrix_text, synthetic
from tests.service.faults.sitecustomize import SLOW_SEED
from tests.service.processes import PROPHET, free_port, postgres_program, wait_for
from tests.service.site import embedded

# About twenty chunks, each of which the fault injector makes last 0.4 s.
SLOW = {"classifiers": "dlda", "sizes": "5", "permutations": "19", "seed": str(SLOW_SEED)}


def require(*programs):
    for program in programs:
        if not (shutil.which(program) or postgres_program(program)):
            pytest.skip(f"{program} is not installed")


def command_line_result(data, folder, **options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    subprocess.run([PROPHET, "train", data, "--out", folder, *flags], check=True, capture_output=True)
    return (folder / "result.json").read_bytes()


@pytest.fixture(scope="session", autouse=True)
def _needs_process_groups():
    if sys.platform == "win32":
        pytest.skip("the server tests need POSIX process groups")


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "study.tsv"
    path.write_text(matrix_text(synthetic(shift=0.8)))
    return path


@pytest.fixture(scope="session")
def slow_result(study, tmp_path_factory):
    return command_line_result(study, tmp_path_factory.mktemp("expected"), **SLOW)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`prophet serve` with its defaults, shared by the tests that break nothing."""
    with embedded(tmp_path_factory.mktemp("site")) as site:
        yield site


class Mailbox:
    def __init__(self):
        self.port, self.messages = free_port(), []
        self.start()

    def start(self):
        self.server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self.server.start()

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def about(self, job):
        return [message for message in self.messages if job["id"] in message.get_content()]


@pytest.fixture(scope="module")
def mailbox():
    mailbox = Mailbox()
    yield mailbox
    mailbox.server.stop()


class Event(NamedTuple):
    what: str  # "start" or "end"
    pid: int
    index: int


class ChunkLog:
    """What the fault injector saw."""

    def __init__(self, folder):
        self.path = folder / "chunks.txt"
        self.settings = {"CHUNK_LOG": self.path, "PYTHONPATH": Path(__file__).with_name("faults")}
        self.clear()

    def clear(self):
        self.path.write_text("")

    def events(self, what):
        lines = [line.split() for line in self.path.read_text().split("\n")[:-1]]
        return [Event(what, int(pid), int(index)) for kind, pid, index in lines if kind == what]

    def next_start(self, after=4):
        """A chunk that has only just begun, once a few have ended."""
        wait_for(lambda: len(self.events("end")) >= after, "chunks to end")
        seen = len(self.events("start"))
        return wait_for(lambda: self.events("start")[seen:], "a chunk to start")[0]
