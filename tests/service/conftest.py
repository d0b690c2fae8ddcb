import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.helpers import matrix_text, synthetic
from tests.service.faults.sitecustomize import HELD_FROM, HELD_SEED
from tests.service.processes import PROPHET, postgres_program, wait_for
from tests.service.site import embedded

QUICK = {"rankers": "f-ratio", "classifiers": "dlda", "sizes": "5", "repeats": "1"}
# Eight chunks or more. After the first two, the fault injector holds them for as long as the test wants.
HELD = QUICK | {"permutations": "7", "seed": str(HELD_SEED)}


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
def held_result(study, tmp_path_factory):
    return command_line_result(study, tmp_path_factory.mktemp("expected"), **HELD)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`prophet serve` with its defaults, shared by the tests that break nothing."""
    with embedded(tmp_path_factory.mktemp("site")) as site:
        yield site


class Event(NamedTuple):
    what: str  # "start" or "end"
    pid: int
    seed: int
    index: int


class Faults:
    """The test's side of the fault injector."""

    def __init__(self, folder):
        self.folder = folder
        self.settings = {"FAULT_FOLDER": folder, "PYTHONPATH": Path(__file__).with_name("faults")}
        self.reset()

    def reset(self):
        (self.folder / "events.txt").write_text("")
        (self.folder / "hold").touch()

    def let_go(self):
        (self.folder / "hold").unlink(missing_ok=True)

    def events(self, what=None):
        lines = [line.split() for line in (self.folder / "events.txt").read_text().split("\n")[:-1]]
        return [Event(kind, *map(int, numbers)) for kind, *numbers in lines if what in (None, kind)]

    def running(self):
        last = {event[1:]: event for event in self.events()}
        return [event for event in last.values() if event.what == "start"]

    def held(self, count=1):
        """The chunks that are being held, once there are so many."""

        def enough():
            found = [event for event in self.running() if event.index >= HELD_FROM]
            return len(found) >= count and found

        return wait_for(enough, "chunks to be held")
