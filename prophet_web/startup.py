"""What every long-running process does first."""

import logging
import os
import signal
import sys
import time

import django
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


def _database_problem(migrated: bool) -> str | None:
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        return str(error).strip()
    if migrated and executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return "the site has not yet brought its tables up to date."
    return None
