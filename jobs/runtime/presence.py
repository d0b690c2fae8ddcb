"""A worker process's hold on its chunks: it renews their leases, and stops those that were cancelled or taken away."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from jobs.models import Chunk, Worker
from jobs.runtime import workers

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.25


class ClaimLost(Exception):
    """The chunk was cancelled, deleted or given to another worker."""


class Presence:
    def __init__(self) -> None:
        self.name = ""
        self._compiling = False
        self._lost: dict[str, threading.Event] = {}  # by claim

    def start(self, name: str, queue: str, threads: int) -> None:
        self.name, self._queue, self._threads = name, queue, threads
        # A process of this name has just died, so what it held or had fetched need not wait out its lease.
        Chunk.objects.filter(queue=queue, worker__in=[name, ""]).update(due=timezone.now())
        self.report(compiling=False)
        threading.Thread(target=self._watch, daemon=True).start()

    def report(self, *, compiling: bool) -> None:
        self._compiling = compiling
        workers.report(self.name, self._queue, self._threads, compiling)

    def leave(self) -> None:
        """Hand the chunks back. Being stopped is not their fault, so it does not count as a try."""
        self._held().update(claim="", worker="", tries=F("tries") - 1, due=timezone.now())
        Worker.objects.filter(name=self.name).delete()

    @contextmanager
    def holding(self, claim: str) -> Iterator[Callable[[], None]]:
        """Keep a claim alive. Gives a cheap function that raises `ClaimLost` once the work is no longer wanted."""
        lost = self._lost[claim] = threading.Event()

        def tick() -> None:
            if lost.is_set():
                raise ClaimLost

        try:
            yield tick
        finally:
            del self._lost[claim]

    def _held(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(claim__in=list(self._lost))

    def _watch(self) -> None:
        renewed = time.monotonic()
        while True:
            time.sleep(WATCH_SECONDS)
            try:
                self._notice_lost_claims()
                if time.monotonic() - renewed > settings.LEASE_SECONDS / 6:
                    self._held().update(due=workers.leases_from_now(1))
                    self.report(compiling=self._compiling)
                    renewed = time.monotonic()
            except DatabaseError as error:
                logger.warning("The worker cannot reach the database: %s", error)
                connection.close()
                time.sleep(1)

    def _notice_lost_claims(self) -> None:
        mine = self._lost.copy()
        for claim in mine.keys() - set(self._held().values_list("claim", flat=True)):
            mine[claim].set()


presence = Presence()
