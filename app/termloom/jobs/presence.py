"""Which workers are alive. Each holds a lock that all of them share, and one for its own name."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from termloom.store import Database
from termloom.store.locks import Check

ALL_WORKERS = "worker"


class WorkerLock(NamedTuple):
    name: str
    check: Check


@contextmanager
def lock_as_worker(database: Database) -> Iterator[WorkerLock | None]:
    """None while a command is doing a job itself, or on SQLite while there is a worker already."""
    with database.try_lock(ALL_WORKERS, shared=True) as admitted:
        if not admitted:
            yield None
            return
        for name in (f"worker-{number}" for number in count(1)):
            with database.try_lock(name) as check:
                if check:
                    yield WorkerLock(name, check)
                    return


def has_worker(database: Database) -> bool:
    with database.try_lock(ALL_WORKERS) as nobody_else:
        return not nobody_else
