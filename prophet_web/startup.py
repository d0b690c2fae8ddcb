"""What every long-running process does first."""

import logging
import os
import signal
import sys
import time

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from predictor.errors import InputError

logger = logging.getLogger("jobs")


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "prophet_web.settings"
    try:
        django.setup()
    except OSError as error:
        raise InputError(f"The data folder cannot be used: {error}") from error
    except (ValueError, ImproperlyConfigured) as error:
        raise InputError(f"A PROPHET_* setting cannot be used: {error}") from error


def exit_cleanly_on_termination() -> None:
    """Treat `docker stop` like Ctrl-C."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def wait_for_database(*, migrated: bool) -> None:
    """Block until the database answers and, if asked, until the web process has brought its tables up to date."""
    reported = None
    while problem := _database_problem(migrated):
        if problem != reported:
            logger.warning("Waiting for the database: %s", problem)
        reported = problem
        connection.close()
        time.sleep(0.5)


def pool_connections(most: int = 6, seconds: float | None = None) -> None:
    """From now on, share a few connections to PostgreSQL among the threads, and wait only so long for an answer.

    This is not in the settings, because it differs by process, and because a migration may take any time.
    """
    if connection.vendor != "postgresql":
        return
    from prophet_web.postgres import impatient_connection

    seconds = seconds or max(settings.LEASE_SECONDS / 3, 3)
    connection.close()
    connection.settings_dict["CONN_MAX_AGE"] = 0
    connection.settings_dict["OPTIONS"]["pool"] = {
        "connection_class": impatient_connection(seconds),
        "min_size": 1,
        "max_size": most,
        "max_idle": 60,
        "timeout": seconds * 2 / 3,
        # Try every second, where the pool would back off for minutes.
        "reconnect_timeout": 1,
        "reconnect_failed": lambda pool: pool.check(),
    }


def _database_problem(migrated: bool) -> str | None:
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        return str(error).strip()
    if migrated and executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return "the site has not yet brought its tables up to date."
    return None
