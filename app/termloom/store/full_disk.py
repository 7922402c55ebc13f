"""Tell a full disk from other failures, whoever reports it: the system, SQLite or Postgres."""

import errno
import sqlite3

_SYSTEM = errno.ENOSPC, errno.EDQUOT
_SQLITE = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE
_POSTGRES = "53100"


def is_disk_full(error: BaseException) -> bool:
    """Libraries wrap such an error in their own, so its causes count too."""
    return (
        getattr(error, "errno", None) in _SYSTEM
        or getattr(error, "sqlite_errorcode", None) in _SQLITE
        or getattr(error, "sqlstate", None) == _POSTGRES
        or (error.__cause__ is not None and is_disk_full(error.__cause__))
    )
