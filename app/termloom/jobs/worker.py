"""The worker: it hands the jobs table to DBOS, which queues each job and resumes it after a crash."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from threading import Event
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError, OperationalError

from termloom.imports import uploads
from termloom.jobs import presence, running
from termloom.store import Database, Job, JobKind
from termloom.store.database import is_outage
from termloom.store.full_disk import is_disk_full
from termloom.store.tables.work import UNFINISHED
from termloom.training import schedule

POLL_SECONDS = 0.2
TICKS_BETWEEN_TAKEOVERS = 10
EVERY_FIVE_SECONDS = "*/5 * * * * *"
MAX_RECOVERIES = 3
HISTORY_KEPT = timedelta(minutes=10)
# DBOS resumes only the workflows of its own version and executor. Its defaults change with the source code.
WORKFLOW_VERSION = "1"
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

logger = logging.getLogger(__name__)


def work(database: Database, stop: Event) -> None:
    """Run jobs until `stop` is set or the database goes away, and then end the process."""
    if hasattr(os, "nice"):
        os.nice(10)
    while not stop.is_set():
        with _exit_on_outage(), presence.take_post(database) as post:
            if post:
                Worker(database, post).run(stop)
        stop.wait(1)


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


class Worker:
    def __init__(self, database: Database, post: presence.Post) -> None:
        self.database, self.post = database, post
        # Ids of workflows.
        self._at_work: set[str | None] = set()
        self._maybe_stranded: set[str] = set()
        # DBOS logs in a format of its own unless it finds a handler. With this one, its lines join ours.
        logging.getLogger("dbos").addHandler(logging.NullHandler())
        DBOS(
            config={
                "name": "termloom",
                "system_database_url": _system_database_url(database),
                "application_version": WORKFLOW_VERSION,
                "executor_id": post.name,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name="job", max_recovery_attempts=MAX_RECOVERIES)
        def job(job_id: int) -> None:
            DBOS.run_step({"name": "run"}, self._run_job, job_id)

        @DBOS.workflow(name="routine")
        def routine(_scheduled_for: datetime, _context: Any) -> None:
            DBOS.run_step({"name": "routine"}, self._routine)

        self._job_workflow, self._routine_workflow = job, routine

    def run(self, stop: Event) -> None:
        DBOS.launch()
        # A queue per kind, so that no upload waits for a training.
        for kind in JobKind:
            DBOS.register_queue(
                kind.value, worker_concurrency=1, partition_concurrency=1, polling_interval_sec=POLL_SECONDS
            )
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": "routine",
                    "workflow_fn": self._routine_workflow,
                    "schedule": EVERY_FIVE_SECONDS,
                }
            ]
        )
        for tick in count():
            if stop.wait(POLL_SECONDS):
                break
            try:
                with _exit_on_outage():
                    self.post.check()
                    self._dispatch()
                    if tick % TICKS_BETWEEN_TAKEOVERS == 0:
                        self._take_over()
                        self._free_stranded()
            except (DBAPIError, OSError):
                # A full disk, say. The jobs wait in their table.
                logger.exception("The jobs could not be dispatched")
                stop.wait(5)
        # Not a clean shutdown on purpose: that would wait for a training, and every job can be resumed.
        os._exit(0)

    def _run_job(self, job_id: int) -> None:
        self._at_work.add(DBOS.workflow_id)
        try:
            with _exit_on_outage():
                running.run(self.database, job_id)
        finally:
            self._at_work.discard(DBOS.workflow_id)

    def _take_over(self) -> None:
        """Queue the unfinished work of dead workers again."""
        begun = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        for name in {workflow.executor_id for workflow in begun if workflow.executor_id} - {self.post.name}:
            with self.database.try_lock(name) as vacant:
                if vacant:
                    DBOS.recover_workflows([name])

    def _free_stranded(self) -> None:
        """On SQLite, DBOS drops a workflow whose state finds no room on the disk, and it blocks its queue.

        If its job is unfinished, that is dispatched again.
        """
        if not self.database.is_sqlite:
            return
        begun = DBOS.list_workflows(name="job", status="PENDING", load_input=False, load_output=False)
        idle = {workflow.workflow_id for workflow in begun} - self._at_work
        # Seen only once, it may be just starting or ending.
        if stranded := idle & self._maybe_stranded:
            DBOS.delete_workflows(list(stranded))
        self._maybe_stranded = idle - stranded

    def _dispatch(self) -> None:
        with self.database.session() as session:
            # Only the oldest of each line: DBOS does not keep the order of jobs that arrive together.
            oldest = (
                select(func.min(Job.id)).where(Job.state.in_(UNFINISHED)).group_by(Job.project_id, Job.kind)
            )
            jobs = session.scalars(select(Job).where(Job.id.in_(oldest))).all()
            if not jobs:
                return
            workflows = DBOS.list_workflows(workflow_ids=[job.workflow_id for job in jobs], load_output=False)
            status = {workflow.workflow_id: workflow.status for workflow in workflows}
            for job in jobs:
                if job.workflow_id not in status:
                    with (
                        SetWorkflowID(job.workflow_id),
                        SetEnqueueOptions(queue_partition_key=str(job.project_id)),
                    ):
                        DBOS.enqueue_workflow(job.kind.value, self._job_workflow, job.id)
                elif status[job.workflow_id] in ENDED:
                    running.give_up(session, job)

    def _routine(self) -> None:
        with self.database.session() as session:
            schedule.request_all_due(session)
            uploads.forget_unconfirmed(session)
        cutoff = (datetime.now(UTC) - HISTORY_KEPT).isoformat()
        if old := DBOS.list_workflows(status=ENDED, completed_before=cutoff, load_output=False, limit=500):
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])


def _system_database_url(database: Database) -> str:
    """On SQLite DBOS gets a file of its own, so that its polling never holds up an annotator."""
    url = database.url
    if database.is_sqlite:
        url = url.set(database=f"{url.database}.jobs")
    return url.render_as_string(hide_password=False)
