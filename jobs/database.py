"""Background work that outlasts an outage of the database, and holds a connection only while it needs one."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import close_old_connections

logger = logging.getLogger(__name__)


def patiently(action: Callable[[], object]) -> None:
    """Try until the database lets it through."""
    while True:
        try:
            action()
            return
        except DatabaseError as error:
            logger.warning("Waiting for the database: %s", error)
        finally:
            close_old_connections()
        time.sleep(1)


def repeat(chore: Callable[[], object], seconds: float) -> None:
    """Do it again and again, on a thread of its own, with so long a pause between."""

    def loop() -> None:
        while True:
            try:
                patiently(chore)
            except Exception:
                logger.exception("A background chore failed")
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()
