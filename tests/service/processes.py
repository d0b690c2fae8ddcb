"""Real servers on free loopback ports, for the tests and the service benchmark."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

PROPHET = str(Path(sys.executable).with_name("prophet"))
# Long enough for a first compilation on a slow machine. Only a failing test waits it out.
PATIENCE_SECONDS = 300
# Root may write to a read-only folder, unless it gives that right up.
_is_root = hasattr(os, "geteuid") and os.geteuid() == 0
_SETPRIV = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
AS_ORDINARY_USER = _SETPRIV if _is_root and shutil.which("setpriv") else []
PERMISSIONS_HOLD = not _is_root or bool(AS_ORDINARY_USER)


def free_port() -> int:
    """Below the ports that the system hands out, so that nobody takes it while its server is being restarted."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", 10_000 + secrets.randbelow(20_000)))
            return probe.getsockname()[1]


def wait_for[T](condition: Callable[[], T | None], what: str = "") -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what or condition}")
        time.sleep(0.03)
    return value


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def environment(settings: Mapping[str, Any]) -> dict[str, str]:
    """This process's environment, with no Prophet or Django setting but those given."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PROPHET_", "DJANGO_"))}
    return kept | {name: str(value) for name, value in settings.items()}


@contextmanager
def read_only(folder: Path) -> Iterator[None]:
    def change(mode: int) -> None:
        for root, _, _ in os.walk(folder):
            with suppress(FileNotFoundError):
                Path(root).chmod(mode)

    change(0o500)
    try:
        yield
    finally:
        change(0o700)


class Process:
    """A command in a process group of its own, so that a signal reaches its children and nothing else."""

    def __init__(self, command: Sequence[Any], log: Path, settings: Mapping[str, Any] = {}, **options: Any) -> None:
        self.command = [*(AS_ORDINARY_USER if command[0] == PROPHET else []), *map(str, command)]
        self.log = log
        self.settings = dict(settings)
        self.options = options
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.popen = subprocess.Popen(
                self.command,
                env=environment(self.settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **{"cwd": self.log.parent} | self.options,
            )

    def send(self, number: int) -> None:
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, number)

    @contextmanager
    def hung(self) -> Iterator[None]:
        self.send(signal.SIGSTOP)
        try:
            yield
        finally:
            self.send(signal.SIGCONT)

    def kill(self) -> None:
        self.send(signal.SIGKILL)
        self.popen.wait()

    def family(self) -> list[int]:
        """The ids of the process and its children, on Linux."""
        listings = Path(f"/proc/{self.popen.pid}/task").glob("*/children")
        return [self.popen.pid, *(int(pid) for listing in listings for pid in listing.read_text().split())]

    def wait_until(self, condition: Callable[[], object]) -> None:
        wait_for(lambda: condition() or self.popen.poll() is not None, " ".join(self.command))
        if self.popen.poll() is not None:
            raise RuntimeError(f"{self.command} has ended:\n{self.log.read_text()}")


def postgres_program(name: str) -> str | None:
    """Debian keeps PostgreSQL's programs off the path."""
    found = [shutil.which(name), *sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), reverse=True)]
    return next((str(path) for path in found if path), None)


class Postgres:
    def __init__(self, log: Path, password: str, fsync: bool) -> None:
        self.port = free_port()
        self.password = password
        self.url = f"postgres://prophet@127.0.0.1:{self.port}/postgres"
        # Not below the tests' own folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="prophet-postgres-"))
        (self.folder / "password").write_text(password)
        options: dict[str, Any] = {"cwd": self.folder}
        if _is_root:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            options |= {"user": "nobody"}
        initdb = [str(postgres_program("initdb")), "--no-sync", "--encoding=UTF8", "--locale=C", "--username=prophet"]
        subprocess.run(
            [*initdb, "--auth=scram-sha-256", "--pwfile=password", "data"], check=True, capture_output=True, **options
        )
        command = [postgres_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        self.process = Process([*command, "-c", f"fsync={fsync}"], log, **options)
        self.process.wait_until(self._answers)

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, password=self.password):
            return True
        return False

    def query(self, text: str) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.url, password=self.password) as connection:
            return connection.execute(text.encode()).fetchall()

    @contextmanager
    def hung(self) -> Iterator[None]:
        """Each of its children leads a process group of its own."""
        self.process.popen.send_signal(signal.SIGSTOP)
        family = self.process.family()
        try:
            for pid in family:
                os.kill(pid, signal.SIGSTOP)
            yield
        finally:
            for pid in reversed(family):
                os.kill(pid, signal.SIGCONT)

    def stop(self) -> None:
        """At once and without a checkpoint, as in a crash."""
        self.process.popen.send_signal(signal.SIGQUIT)
        self.process.popen.wait()

    def start(self) -> None:
        self.process.start()
        self.process.wait_until(self._answers)

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)
