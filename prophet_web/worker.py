"""One process of a worker: a Celery consumer of one queue. `prophet_web.supervisor` starts it."""

import gc
import logging
import os
import signal
import sys
import threading
from importlib import import_module
from typing import Any

from prophet_web.startup import set_up_django, wait_for_database

logger = logging.getLogger("jobs")


def main(name: str, queue: str, threads: int) -> None:
    # Ctrl-C reaches the whole process group, but it is the supervisor that says when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    set_up_django()
    from jobs.runtime.presence import presence
    from predictor.search import default_threads
    from prophet_web.celery import app

    threads = threads or default_threads()
    threading.Thread(target=_exit_with_supervisor, args=(presence,), daemon=True).start()
    wait_for_database(migrated=True)
    presence.start(name, queue, threads)
    _warm_up(presence, queue)
    app.WorkController(
        pool_cls="threads",
        concurrency=threads,
        queues=[queue],
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        ready_callback=_wake_often,
    ).start()


def _exit_with_supervisor(presence: Any) -> None:
    sys.stdin.buffer.read()
    try:
        presence.leave()
    finally:
        os._exit(0)


def _warm_up(presence: Any, queue: str) -> None:
    """Pay for imports and kernels now, and not in somebody's first job."""
    from predictor.search import warmup

    if warmup.is_compiled():
        warmup.compile_kernels()  # which only loads them
    elif queue == "search":
        logger.info("Compiling the search kernels in the background. This takes up to a minute, once.")
        presence.report(compiling=True)
        warmup.compile_kernels()
    for module in ("jobs.tasks", "predictor.report.figures", "predictor.report.pages"):
        import_module(module)
    presence.report(compiling=False)
    gc.freeze()


def _wake_often(consumer: Any) -> None:
    """With Redis, the event loop sleeps for up to a second without noticing that a thread is free for more work."""
    if consumer.hub:
        consumer.hub.call_repeatedly(0.02, lambda: None)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
