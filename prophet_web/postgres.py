"""Time-outs for PostgreSQL. Its own are kept by the server, so they do not fire when the server is what has hung."""

import time
from collections.abc import Generator
from typing import Any

import psycopg

# A frozen process must not keep a job's row locked for ever.
_IDLE_TRANSACTION_SECONDS = 30


def impatient_connection(seconds: float) -> type[psycopg.Connection]:
    class Connection(psycopg.Connection):
        @classmethod
        def connect(cls, *arguments: Any, **options: Any) -> Any:
            connection = super().connect(*arguments, **options)
            connection.execute(f"SET idle_in_transaction_session_timeout = '{_IDLE_TRANSACTION_SECONDS}s'")
            return connection

        def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
            try:
                return super().wait(_with_deadline(gen, time.monotonic() + seconds), *arguments, **options)
            except TimeoutError:
                self.pgconn.finish()
                raise psycopg.OperationalError(f"The database did not answer within {seconds} s.") from None

    return Connection


def _with_deadline(exchange: Generator[Any, Any, Any], deadline: float) -> Generator[Any, Any, Any]:
    """psycopg resumes an exchange when its socket is ready, and ten times a second while it is not."""
    try:
        wanted = next(exchange)
        while True:
            ready = yield wanted
            if not ready and time.monotonic() > deadline:
                raise TimeoutError
            wanted = exchange.send(ready)
    except StopIteration as end:
        return end.value
