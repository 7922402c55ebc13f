"""See a job through from the command line, whether or not a worker is alive."""

import time
from collections.abc import Callable
from threading import Event, Thread

from sqlalchemy import select
from sqlalchemy.orm import object_session

from termloom.errors import Conflict
from termloom.jobs.presence import ALL_WORKERS
from termloom.projects import termbase
from termloom.projects.locking import ProjectDeleted
from termloom.store import Database, Job, JobKind, Project
from termloom.store.tables.work import UNFINISHED

POLL_SECONDS = 0.1


def wait_for(database: Database, job: Job, show: Callable[[Job], None]) -> Job:
    """Return the finished job, or raise with the reason why it failed."""
    if caller := object_session(job):
        # On Postgres, a worker's first start builds indexes, which wait for every open transaction.
        caller.commit()
    while not (job := _reread(database, job)).finished:
        show(job)
        with database.try_lock(ALL_WORKERS) as no_worker_alive:
            if no_worker_alive:
                _run_next_job_here(database, job, show)
        time.sleep(POLL_SECONDS)
    if job.error:
        raise Conflict(job.error)
    return job


def _run_next_job_here(database: Database, job: Job, show: Callable[[Job], None]) -> None:
    """Do the next job of the project, which may be one that was queued before this one."""
    from termloom.jobs import running

    with database.session() as session:
        if (project := session.get(Project, job.project_id)) is None:
            return
        # Imports first, the siblings' too: a training that waits for them learns more.
        imports = (Job.kind == JobKind.IMPORT) & Job.project_id.in_(termbase.ids(project))
        alike = (Job.kind == job.kind) & (Job.project_id == project.id)
        needed = select(Job.id).where(Job.state.in_(UNFINISHED), imports | alike)
        first = session.scalar(needed.order_by(Job.kind != JobKind.IMPORT, Job.id).limit(1))
    exiting = Event()
    thread = Thread(target=running.run, args=(database, first, exiting), daemon=True)
    thread.start()
    try:
        while thread.is_alive():
            show(_reread(database, job))
            thread.join(running.SECONDS_BETWEEN_REPORTS)
    except KeyboardInterrupt:
        exiting.set()
        raise


def _reread(database: Database, job: Job) -> Job:
    with database.session() as session:
        if current := session.get(Job, job.id):
            return current
    raise ProjectDeleted
