"""A worker process's hold on its chunks: it claims them, renews their leases, and notices those that are taken away."""

import threading

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest

from jobs import database
from jobs.models import Chunk, Turn, Worker, new_name
from jobs.runtime import dispatch, turns, workers


class ClaimLost(Exception):
    """The chunk was cancelled, deleted or given to another worker."""


class Leases:
    def __init__(self) -> None:
        self.name = ""
        self._held: dict[str, Chunk] = {}  # by claim
        self._lost: set[str] = set()
        self._claiming = threading.Lock()

    def start(self, name: str, queue: str) -> None:
        self.name = name
        # A process of this name has just died, so what it held need not wait out its lease.
        for chunk in Chunk.objects.filter(queue=queue, worker=name).exclude(claim=""):
            dispatch.take_back(chunk)
        database.repeat(self._watch, 0.25)

    def claim_next(self, queue: str) -> Chunk | None:
        with self._claiming:
            held = list(self._held.values())
            # Reading a file cannot be cut into turns, so one user's files leave the other threads free.
            taken = {(chunk.client, chunk.step) for chunk in held if queue == workers.QUICK}
            for chunk in turns.line(queue):
                # A chunk that kills the process costs its neighbours a try too. So retries run alone.
                if held and any(other.tries for other in (chunk, *held)):
                    break
                if (chunk.client, chunk.step) not in taken and self._claim(chunk):
                    self._held[chunk.claim] = chunk
                    return chunk
        return None

    def _claim(self, chunk: Chunk) -> int:
        chunk.claim = new_name()
        chunk.waits_for_disk = False
        waiting = Chunk.objects.filter(pk=chunk.pk, claim="", error="", due=chunk.due)
        return waiting.update(claim=chunk.claim, worker=self.name, tries=F("tries") + 1, due=workers.leases_from_now(1))

    def check(self, chunk: Chunk) -> None:
        """Cheap enough to call between fits."""
        if chunk.claim in self._lost:
            raise ClaimLost

    @transaction.atomic
    def _hand_back(self, chunk: Chunk, seconds: float) -> None:
        """The row is written once. A second write would lock its job at the commit, and deadlock with a deletion."""
        row = Chunk.objects.filter(pk=chunk.pk)
        tries = Greatest(F("tries") - 1, 0)  # whatever stopped the chunk, it did not kill its worker
        pause = workers.leases_from_now(0.1 if chunk.waits_for_disk else 0)
        mine = row.filter(claim=chunk.claim)
        if not mine.update(claim="", tries=tries, due=pause, waits_for_disk=chunk.waits_for_disk):
            row.update(tries=tries)
        Turn.objects.create(client=chunk.client, job_number=chunk.job_id, seconds=seconds)

    def release(self, chunk: Chunk, seconds: float = 0) -> None:
        """Charge the user for the time. If the chunk is still to be done, it goes back in line."""
        if self._held.pop(chunk.claim, None):
            database.patiently(lambda: self._hand_back(chunk, seconds))

    def leave(self) -> None:
        self._claiming.acquire()  # for good
        for chunk in list(self._held.values()):
            self.release(chunk)
        Worker.objects.filter(name=self.name).delete()

    def _watch(self) -> None:
        mine = set(self._held)
        rows = Chunk.objects.filter(claim__in=mine)
        self._lost = mine - set(rows.values_list("claim", flat=True))
        rows.filter(due__lt=workers.leases_from_now(5 / 6)).update(due=workers.leases_from_now(1))


leases = Leases()
