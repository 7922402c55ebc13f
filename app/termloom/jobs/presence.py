"""Which workers are alive, and how much work they have. Each holds a shared lock, and one for its name."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from termloom.store import Database, Job, JobState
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


def readiness(database: Database) -> tuple[bool, bool]:
    """Whether the database answers, and whether a worker is alive."""
    try:
        with database.session() as session:
            session.execute(select(Job.id).limit(1))
        return True, has_worker(database)
    except DBAPIError:
        return False, False


def jobs_by_state(session: Session) -> dict[JobState, int]:
    counted = session.execute(select(Job.state, func.count()).group_by(Job.state)).all()
    return dict.fromkeys(JobState, 0) | dict(counted)
