"""Locks between processes. Each is freed when its holder dies."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Engine, func, select

from termloom.store.private_files import OWNER_ONLY

# Raises if the lock has been lost, as when the database has restarted.
Check = Callable[[], object]

# Keeps our advisory locks apart from those of other programs in the same database.
_NAMESPACE = 0x746C6F6D


@contextmanager
def try_file_lock(stem: Path, name: str) -> Iterator[Check | None]:
    lock = FileLock(f"{stem}.{name}.lock", mode=OWNER_ONLY)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield (lambda: None) if lock.is_locked else None
    finally:
        lock.release()


@contextmanager
def try_advisory_lock(engine: Engine, name: str, shared: bool) -> Iterator[Check | None]:
    key, kind = (_NAMESPACE, zlib.crc32(name.encode()) >> 1), "_shared" if shared else ""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if not connection.scalar(select(getattr(func, f"pg_try_advisory_lock{kind}")(*key))):
            yield None
            return
        try:
            yield lambda: connection.scalar(select(1))
        finally:
            if not connection.invalidated:
                connection.scalar(select(getattr(func, f"pg_advisory_unlock{kind}")(*key)))
