"""The secret key, made on first use and kept in the data folder."""

import secrets
from pathlib import Path

from django.core.files import locks


def stored_secret(path: Path) -> str:
    path.touch(mode=0o600)
    with path.open("r+") as file:
        # Several processes start at once, and all must end with the same key.
        locks.lock(file, locks.LOCK_EX)
        secret = file.read().strip()
        if not secret:
            secret = secrets.token_urlsafe(50)
            file.write(secret)
        return secret
