"""One process of a worker: a Celery consumer of one queue. `prophet_web.supervisor` starts it."""

import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings

from prophet_web.startup import pool_connections, set_up_django, wait_for_database

logger = logging.getLogger("jobs")

LEAVING_SECONDS = 4


def main(name: str, queue: str, threads: int) -> None:
    # Ctrl-C reaches the whole process group, but it is the supervisor that says when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    lifeline = _move_standard_input()
    set_up_django()
    from jobs import database
    from jobs.runtime import workers
    from jobs.runtime.leases import leases
    from prophet_web.celery import app

    threading.Thread(target=_exit_when_closed, args=(lifeline, leases.leave), daemon=True).start()
    from predictor.search import default_threads, warmup

    threads = threads or default_threads()
    if queue == workers.QUICK:
        # A prediction gives up the interpreter at each query, and waits this long for it while a file is being read.
        sys.setswitchinterval(0.0005)
    wait_for_database(migrated=True)
    pool_connections()
    database.patiently(lambda: leases.start(name, queue))
    compiling = threading.Event()

    def report() -> None:
        workers.report(name, queue, threads, compiling.is_set())

    if queue == workers.SEARCH and not warmup.is_compiled():
        logger.info("Compiling the search kernels in the background. This takes up to a minute, once.")
        compiling.set()
    database.repeat(report, settings.LEASE_SECONDS / 6)
    # Pay for imports and kernels now, and not in somebody's first job.
    if compiling.is_set() or warmup.is_compiled():
        warmup.compile_kernels()  # which only loads them, if they are compiled
    for module in ("jobs.tasks", "predictor.report.figures", "predictor.report.pages"):
        import_module(module)
    compiling.clear()
    database.patiently(report)
    gc.freeze()
    app.WorkController(
        pool_cls="threads",
        concurrency=threads,
        queues=[queue],
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        ready_callback=_wake_often,
    ).start()


def _move_standard_input() -> int:
    """On Windows, loading NumPy or SciPy deadlocks while another thread waits on descriptor 0 (numpy/numpy#24290)."""
    moved = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return moved


def _exit_when_closed(lifeline: int, leave: Callable[[], None]) -> None:
    os.read(lifeline, 1)
    threading.Timer(LEAVING_SECONDS, os._exit, [0]).start()  # the database may be away
    try:
        leave()
    finally:
        os._exit(0)


def _wake_often(consumer: Any) -> None:
    """With Redis, the event loop sleeps for up to a second without noticing that a thread is free for more work."""
    if consumer.hub:
        consumer.hub.call_repeatedly(0.02, lambda: None)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
