"""Keep a SQLite database, which holds password hashes, from the other users of its machine."""

import glob
import os
from contextlib import suppress
from pathlib import Path

OWNER_ONLY = 0o600
_OTHERS = 0o077


def create(path: Path) -> None:
    """SQLite takes an empty file for a new database, and gives its journals the same permissions."""
    # Closing a file that exists would drop the locks that this process holds on it.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, OWNER_ONLY))


def protect(database: Path) -> None:
    """The database itself, its journals, its job queue and its locks."""
    create(database)
    name = glob.escape(database.name)
    for pattern in name, f"{name}-wal", f"{name}-shm", f"{name}.jobs*", f"{name}.*.lock":
        for path in database.parent.glob(pattern):
            # A journal comes and goes, and only its owner may change a file's permissions.
            with suppress(FileNotFoundError, PermissionError):
                if (mode := path.stat().st_mode) & _OTHERS:
                    path.chmod(mode & ~_OTHERS)
