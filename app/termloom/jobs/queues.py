"""DBOS's queues, which decide when and where each job runs, and resume it after a crash."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from sqlalchemy import select

from termloom.imports import uploads
from termloom.jobs import running
from termloom.store import Database, Job, JobKind, Project, private_files
from termloom.store.tables.work import UNFINISHED
from termloom.training import engine_schedule, schedule

POLL_SECONDS = 0.2
EVERY_FIVE_SECONDS = "*/5 * * * * *"
MAX_RECOVERIES = 3
MAX_QUEUE_CONNECTIONS = 5
HISTORY_KEPT = timedelta(minutes=10)
# DBOS resumes only the workflows of its own version and executor. Its defaults change with the source code.
WORKFLOW_VERSION = "1"
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
STATUS_ONLY: dict[str, Any] = {"load_input": False, "load_output": False}


class JobQueues:
    def __init__(self, database: Database, worker_name: str, run_job: Callable[[int], None]) -> None:
        self.database, self.worker_name = database, worker_name
        # Both hold ids of workflows.
        self._running: set[str | None] = set()
        self._maybe_dropped: set[str] = set()
        # DBOS logs in a format of its own unless it finds a handler. With this one, its lines join ours.
        logging.getLogger("dbos").addHandler(logging.NullHandler())
        DBOS(
            config={
                "name": "termloom",
                "system_database_url": _system_database_url(database),
                "sys_db_pool_size": MAX_QUEUE_CONNECTIONS,
                "application_version": WORKFLOW_VERSION,
                "executor_id": worker_name,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        def run_step(job_id: int) -> None:
            self._running.add(DBOS.workflow_id)
            try:
                run_job(job_id)
            finally:
                self._running.discard(DBOS.workflow_id)

        @DBOS.workflow(name="job", max_recovery_attempts=MAX_RECOVERIES)
        def job(job_id: int) -> None:
            DBOS.run_step({"name": "run"}, run_step, job_id)

        @DBOS.workflow(name="routine")
        def routine(_scheduled_for: datetime, _context: Any) -> None:
            DBOS.run_step({"name": "routine"}, self._retrain_and_tidy_up)

        self._job, self._routine = job, routine

    def start(self) -> None:
        DBOS.launch()
        # A queue per kind, so that no upload waits for a training. In each, a project runs one job at a time.
        for kind in JobKind:
            DBOS.register_queue(
                kind.value, worker_concurrency=1, partition_concurrency=1, polling_interval_sec=POLL_SECONDS
            )
        DBOS.apply_schedules(
            [{"schedule_name": "routine", "workflow_fn": self._routine, "schedule": EVERY_FIVE_SECONDS}]
        )

    def enqueue_new_jobs(self) -> None:
        """The jobs table is an outbox. docs/architecture.md says why a request does not enqueue by itself."""
        with self.database.session() as session:
            jobs = session.scalars(select(Job).where(Job.state.in_(UNFINISHED)).order_by(Job.id)).all()
            if not jobs:
                return
            workflows = DBOS.list_workflows(workflow_ids=[job.workflow_id for job in jobs], **STATUS_ONLY)
            status = {workflow.workflow_id: workflow.status for workflow in workflows}
            for job in jobs:
                if job.workflow_id not in status:
                    self._enqueue(job, session.get(Project, job.project_id))
                elif status[job.workflow_id] in ENDED:
                    running.give_up(session, job)

    def recover(self) -> None:
        """Queue again what was begun, and what no worker is running."""
        begun = DBOS.list_workflows(status="PENDING", **STATUS_ONLY)
        for name in {each.executor_id for each in begun if each.executor_id} - {self.worker_name}:
            with self.database.try_lock(name) as has_died:
                if has_died:
                    DBOS.recover_workflows([name])
        if self.database.is_sqlite:
            # DBOS drops a workflow whose state finds no room on the disk, and it then blocks its queue.
            idle = {each.workflow_id for each in begun if each.name == "job"} - self._running
            # Seen only once, it may be just starting or ending.
            if dropped := idle & self._maybe_dropped:
                DBOS.resume_workflows(list(dropped))
            self._maybe_dropped = idle - dropped

    def _enqueue(self, job: Job, project: Project | None) -> None:
        # Imports may write to the source lexicon, so those of a whole termbase run one at a time.
        key = project.source_lexicon_id if project and job.kind is JobKind.IMPORT else job.project_id
        # The lowest number goes first. Without one, jobs that arrive in the same instant lose their order.
        in_order = SetEnqueueOptions(queue_partition_key=str(key), priority=job.id)
        with SetWorkflowID(job.workflow_id), in_order:
            DBOS.enqueue_workflow(job.kind.value, self._job, job.id)

    def _retrain_and_tidy_up(self) -> None:
        with self.database.session() as session:
            engine_schedule.request_all_due(session)
            schedule.request_all_due(session)
            uploads.forget_unconfirmed(session)
        cutoff = (datetime.now(UTC) - HISTORY_KEPT).isoformat()
        if old := DBOS.list_workflows(status=ENDED, completed_before=cutoff, limit=500, **STATUS_ONLY):
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])


def _system_database_url(database: Database) -> str:
    """On SQLite DBOS gets a file of its own, so that its polling never holds up an annotator."""
    url = database.url
    if database.is_sqlite:
        url = url.set(database=f"{url.database}.jobs")
        private_files.create(Path(url.database or ""))
    return url.render_as_string(hide_password=False)
