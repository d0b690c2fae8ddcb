"""Running out of disk without losing the means to say so, or to delete something."""

import errno
import os
import shutil

from django.conf import settings

DISK_FULL = (
    "The server's disk is full, or cannot be written. Delete jobs that you no longer need, or tell its operator, "
    "and try again."
)
RESERVE_BYTES = 4 * 10**6

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)


def spare_bytes() -> int:
    return _free_bytes() - settings.MIN_FREE_MB * 10**6


def require_space(needed: int = 0) -> None:
    """Fail as a full disk does, while there is still room for the database to record it."""
    if needed > spare_bytes():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def is_unwritable(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (*_FULL, *_READ_ONLY)
    return getattr(error.__cause__, "sqlite_errorname", None) == "SQLITE_FULL"


def keep_reserve() -> None:
    """Hold some space back, and give it up once another program has filled the disk, so that SQLite can go on."""
    reserve = settings.DATA_DIR / "reserve"
    if _free_bytes() < RESERVE_BYTES / 20:
        reserve.unlink(missing_ok=True)
    elif spare_bytes() > 2 * RESERVE_BYTES and not reserve.exists():
        reserve.write_bytes(os.urandom(RESERVE_BYTES))  # zeros would take no room on a disk that compresses


def _free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free
