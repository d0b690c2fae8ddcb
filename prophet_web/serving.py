"""The long-running commands: `serve` is all of them in one, and a deployment runs `web`, `worker` and `sweep` apart."""

import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import run_checks
from django.core.files import locks
from django.core.management import call_command
from django.db import DatabaseError

from predictor.errors import InputError
from prophet_web.startup import exit_cleanly_on_termination, pool_connections, set_up_django, wait_for_database
from prophet_web.supervisor import supervised_worker
from prophet_web.web_server import THREADS, listen

# The same name on every start, so that the worker takes back at once what it held when it was stopped.
EMBEDDED_WORKER = "embedded"
PAGE_WAIT_SECONDS = 3  # for the database


def serve(host: str, port: int, data_dir: Path | None = None, threads: int | None = None) -> None:
    if data_dir:
        os.environ["PROPHET_DATA_DIR"] = str(Path(data_dir).resolve())
    if os.environ.get("PROPHET_EMAIL_URL") and not os.environ.get("PROPHET_PUBLIC_URL"):
        os.environ["PROPHET_PUBLIC_URL"] = f"http://127.0.0.1:{port}"
    _begin()
    from jobs.runtime import sweep, workers

    with _only_user_of_data_folder():
        server = _web_server(host, port)
        # The worker takes a moment to start, and the first page should not call it missing.
        for queue in (workers.SEARCH, workers.QUICK):
            workers.report(EMBEDDED_WORKER, queue, threads=1)
        with supervised_worker(EMBEDDED_WORKER, threads), sweep.running():
            _run(server, host)


def web(host: str, port: int) -> None:
    _begin()
    _run(_web_server(host, port), host)


def worker(threads: int | None = None) -> None:
    _begin()
    with supervised_worker(secrets.token_hex(6), threads), suppress(KeyboardInterrupt):
        print("The worker is running. Stop it with Ctrl-C.", flush=True)
        threading.Event().wait()


def sweep() -> None:
    _begin()
    from jobs.runtime.sweep import running

    _check_settings()
    wait_for_database(migrated=True)
    pool_connections()
    with running(), suppress(KeyboardInterrupt):
        threading.Event().wait()


def is_healthy(service: str, port: int) -> bool:
    """Whether the site on this host answers, or its worker or sweep has reported lately."""
    with suppress(OSError, DatabaseError):
        if service == "web":
            site = HTTPConnection("127.0.0.1", port, timeout=10)
            site.request("GET", "/healthz")
            return site.getresponse().status == 200
        set_up_django()
        from jobs.runtime import workers

        queues = {workers.SEARCH, workers.QUICK} if service == "worker" else {workers.SWEEP}
        return queues <= set(workers.alive().filter(host=socket.gethostname()).values_list("queue", flat=True))
    return False


def _begin() -> None:
    exit_cleanly_on_termination()
    set_up_django()
    if not os.access(Path("~").expanduser(), os.W_OK):  # or the workers would compile afresh on every start
        os.environ.setdefault("XDG_CACHE_HOME", str(settings.DATA_DIR / "cache"))


def _check_settings() -> None:
    if errors := [message for message in run_checks() if message.is_serious()]:
        raise InputError("\n".join(f"{error.msg} {error.hint or ''}" for error in errors))


@contextmanager
def _only_user_of_data_folder() -> Iterator[None]:
    with (settings.DATA_DIR / "serve.lock").open("w") as file:
        if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
            raise InputError(f"Prophet is already serving {settings.DATA_DIR}. Stop it, or give another --data-dir.")
        yield


def _web_server(host: str, port: int) -> Any:
    _check_settings()
    wait_for_database(migrated=False)
    call_command("migrate", verbosity=0, skip_checks=True)
    pool_connections(THREADS, seconds=PAGE_WAIT_SECONDS)
    return listen(host, port)


def _run(server: Any, host: str) -> None:
    port = server.effective_port if hasattr(server, "effective_port") else server.effective_listen[0][1]
    address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
    print(f"Prophet is at {address}/ (stop it with Ctrl-C). Its data is in {settings.DATA_DIR}", flush=True)
    if not settings.PUBLIC_URL and host not in ("127.0.0.1", "localhost", "::1"):
        print("To answer other machines, set PROPHET_PUBLIC_URL to the address that they will use.", flush=True)
    server.run()
