"""A worker process, from taking its lock to its end."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Event

from sqlalchemy.exc import DBAPIError, OperationalError

from termloom.jobs import presence, running
from termloom.jobs.queues import POLL_SECONDS, JobQueues
from termloom.store import Database
from termloom.store.database import is_outage
from termloom.store.full_disk import is_disk_full

POLLS_BETWEEN_RECOVERIES = 10

logger = logging.getLogger(__name__)


def work(database: Database, stop: Event) -> None:
    """Run jobs until `stop` is set or the database goes away, and then end the process."""
    if hasattr(os, "nice"):
        os.nice(19)
    while not stop.is_set():
        with _exit_on_outage(), presence.lock_as_worker(database) as lock:
            if lock:
                _serve(database, lock, stop)
        stop.wait(1)


def _serve(database: Database, lock: presence.WorkerLock, stop: Event) -> None:
    def run_job(job_id: int) -> None:
        with _exit_on_outage():
            running.run(database, job_id)

    queues = JobQueues(database, lock.name, run_job)
    queues.start()
    for poll in count():
        if stop.wait(POLL_SECONDS):
            break
        try:
            with _exit_on_outage():
                lock.check()
                queues.enqueue_new_jobs()
                if poll % POLLS_BETWEEN_RECOVERIES == 0:
                    queues.recover()
        except (DBAPIError, OSError):
            # A full disk, say. The jobs wait in their table.
            logger.exception("The jobs could not be queued")
            stop.wait(5)
    # Not a clean shutdown on purpose: that would wait for a training, and every job can be resumed.
    os._exit(0)


@contextmanager
def _exit_on_outage() -> Iterator[None]:
    """The locks have gone with the connection, so another worker may take over. This one must not go on."""
    try:
        yield
    except OperationalError as error:
        if is_disk_full(error) or not is_outage(error):
            raise
        logger.warning("The database cannot be reached: %s", str(error.orig).partition("\n")[0])
        os._exit(1)
