"""Running out of disk without losing the means to say so, or to delete something."""

import errno
import os
import shutil

from django.conf import settings

DISK_FULL = "The server's disk is full. Delete jobs that you no longer need, or tell its operator, and try again."
RESERVE_BYTES = 4 * 10**6


def require_space(needed: int = 0) -> None:
    """Fail as a full disk does, while there is still room for the database to record it."""
    if _free_bytes() - needed < settings.MIN_FREE_MB * 10**6:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return getattr(error.__cause__, "sqlite_errorname", None) == "SQLITE_FULL"


def keep_reserve() -> None:
    """Hold some space back, and give it up once another program has filled the disk, so that SQLite can go on."""
    reserve, free = settings.DATA_DIR / "reserve", _free_bytes()
    if free < RESERVE_BYTES / 20:
        reserve.unlink(missing_ok=True)
    elif free > settings.MIN_FREE_MB * 10**6 + 2 * RESERVE_BYTES and not reserve.exists():
        reserve.write_bytes(os.urandom(RESERVE_BYTES))  # zeros would take no room on a disk that compresses


def _free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free
