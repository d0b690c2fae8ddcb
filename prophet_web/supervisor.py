"""Keeps a worker's two processes running: one for searches, and one for the short steps that people wait on."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger("jobs")

QUICK_THREADS = 4


@contextmanager
def supervised_worker(name: str, threads: int | None) -> Iterator[None]:
    """Runs a worker for the length of the block. By default it searches on every core."""
    children = [_Child(name, "search", threads or 0), _Child(name, "quick", QUICK_THREADS)]
    try:
        yield
    finally:
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.wait()


class _Child:
    """A process that is restarted when it dies. It ends when its standard input closes, so it cannot outlive us."""

    def __init__(self, name: str, queue: str, threads: int) -> None:
        self._queue = queue
        # -P keeps the current folder off the import path.
        self._command = [sys.executable, "-P", "-m", "prophet_web.worker", name, queue, str(threads)]
        self._stopping = threading.Event()
        self._start()
        threading.Thread(target=self._restart_when_dead, daemon=True).start()

    def _start(self) -> None:
        self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE)

    def _restart_when_dead(self) -> None:
        while True:
            status = self._process.wait()
            if self._stopping.wait(1):
                return
            logger.warning("The %s worker ended with status %s. Starting it again.", self._queue, status)
            self._close_input()
            self._start()

    def _close_input(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()

    def ask_to_stop(self) -> None:
        self._stopping.set()
        self._close_input()

    def wait(self) -> None:
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
