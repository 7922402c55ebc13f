"""The worker: it hands the jobs table to DBOS, which queues each job and resumes it after a crash."""

import logging
import os
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from sqlalchemy import func, select

from termloom.curation.importing import uploads
from termloom.jobs import running
from termloom.store import Database, Job, JobKind
from termloom.store.work import UNFINISHED
from termloom.training import schedule

POLL_SECONDS = 0.2
EVERY_FIVE_SECONDS = "*/5 * * * * *"
MAX_RECOVERIES = 3
HISTORY_KEPT = timedelta(minutes=10)
# DBOS resumes only the workflows of its own version and executor. Its defaults change with the source code.
WORKFLOW_VERSION = "1"
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

logger = logging.getLogger(__name__)


def work(database: Database, stop: Event) -> None:
    """Run jobs until `stop` is set. While another process is the worker, wait for it to end."""
    if hasattr(os, "nice"):
        os.nice(10)
    while not stop.is_set():
        with database.try_lock("worker") as alone:
            if alone:
                Worker(database).run(stop)
        stop.wait(1)


class Worker:
    def __init__(self, database: Database) -> None:
        self.database = database
        DBOS(
            config={
                "name": "termloom",
                "system_database_url": _system_database_url(database),
                "application_version": WORKFLOW_VERSION,
                "executor_id": "worker",
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name="job", max_recovery_attempts=MAX_RECOVERIES)
        def job(job_id: int) -> None:
            DBOS.run_step({"name": "run"}, running.run, database, job_id)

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
        while not stop.wait(POLL_SECONDS):
            self._dispatch()
        # Not a clean shutdown on purpose: that would wait for a training, and every job can be resumed.
        os._exit(0)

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
                    running.fail(
                        session, job.id, "The worker kept stopping during it. It may be short of memory."
                    )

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
