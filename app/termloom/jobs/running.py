"""Do one job and record how it went. Running a job again, after a crash or by accident, is safe."""

import logging
import time
from threading import Event

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from termloom.errors import UserError
from termloom.gc_tuning import collect_less
from termloom.imports import importer, uploads
from termloom.projects.failures import explaining_deletion
from termloom.projects.locking import ProjectDeleted
from termloom.settings import Settings
from termloom.store import Database, FileRole, Import, Job, JobKind, JobState, Project, now
from termloom.store.database import is_outage
from termloom.store.full_disk import is_disk_full
from termloom.training import engine_schedule, schedule

SECONDS_BETWEEN_REPORTS = 0.25
LONGEST_WAIT_FOR_ROOM = 60

logger = logging.getLogger(__name__)


def run(database: Database, job_id: int, exiting: Event | None = None) -> None:
    """A full disk is not the job's fault, so the job waits for room and starts again.

    Nor is an error once the process is `exiting`. The job then stays unfinished, for the next one to do.
    """
    seconds = 1
    while True:
        try:
            _attempt(database, job_id, exiting)
            _tidy_up(database, job_id)
            return
        except ProjectDeleted:
            return
        except Exception as error:
            if exiting and exiting.is_set():
                return
            if not is_disk_full(error):
                raise
        logger.warning("The disk is full. Job %d starts again in %d s.", job_id, seconds)
        time.sleep(seconds)
        seconds = min(2 * seconds, LONGEST_WAIT_FOR_ROOM)


def _attempt(database: Database, job_id: int, exiting: Event | None) -> None:
    collect_less()
    with database.session() as session:
        job = session.get(Job, job_id)
        if job is None or job.finished:
            return
        try:
            with explaining_deletion(session, Project.id == job.project_id):
                project = session.get_one(Project, job.project_id)
                _work(session, database.settings, project, job, _Reporter(database, job_id))
                facts = {"job": job_id, "kind": job.kind, "project": project.slug, "seconds": job.seconds}
        except Exception as error:
            if is_outage(error) or is_disk_full(error) or (exiting and exiting.is_set()):
                raise
            session.rollback()
            _fail(session, job_id, _explain(job_id, error))
        else:
            logger.info("Job %(job)d (%(kind)s of %(project)s) took %(seconds).1f s", facts, extra=facts)


def _explain(job_id: int, error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    logger.exception("Job %d failed", job_id)
    cause = str(error).partition("\n")[0]
    return f"An unexpected error stopped it ({type(error).__name__}: {cause})."


def give_up(session: Session, job: Job) -> None:
    """For a job that no worker lives to finish, and so none tidies up after."""
    _fail(session, job.id, "The worker kept stopping during it. It may be short of memory.")
    _remove_upload(session, job)


def _fail(session: Session, job_id: int, message: str) -> None:
    ending = {"state": JobState.FAILED, "error": message, "stage": "Failed", "finished_at": now()}
    session.execute(update(Job).filter_by(id=job_id, finished_at=None).values(ending))
    session.commit()


def _work(session: Session, settings: Settings, project: Project, job: Job, progress: "_Reporter") -> None:
    job.state, job.stage, job.started_at = JobState.RUNNING, "Starting", now()
    job.revision = project.revision
    session.commit()
    upload = session.scalar(select(Import).filter_by(job_id=job.id))
    if upload and upload.role.holds_terms:
        importer.run(session, project, upload, progress)
    else:
        _compute(session, settings, project, job, upload, progress)
    # The result and the job's end become visible in the same commit.
    job.state, job.progress, job.stage, job.finished_at = JobState.DONE, 1.0, "Done", now()
    session.commit()


def _compute(
    session: Session,
    settings: Settings,
    project: Project,
    job: Job,
    upload: Import | None,
    progress: "_Reporter",
) -> None:
    # Each of these loads numerical libraries, which takes seconds that a command may have no need to spend.
    if upload and upload.role is FileRole.MEMORY:
        from termloom.imports import memory_importer

        memory_importer.run(session, project, upload, progress)
    elif upload:
        from termloom.imports import corpus_importer

        corpus_importer.run(session, project, upload, progress)
    elif job.kind is JobKind.EXTRACT:
        from termloom.lexicon import extraction

        extraction.run(session, project, job, progress)
    elif job.kind is JobKind.FETCH:
        from termloom.candidates.providers import fetching

        fetching.run(session, settings, project, progress)
    else:
        _train(session, project, job, progress)


def _train(session: Session, project: Project, job: Job, progress: "_Reporter") -> None:
    from termloom.training import runs

    if job.chosen_model_id:
        return runs.switch(session, project, job.chosen_model_id, progress)
    while True:
        try:
            return runs.train(session, project, job, progress)
        except runs.RunOutdated:
            session.refresh(project)
            job.revision = project.revision
            session.commit()


def _tidy_up(database: Database, job_id: int) -> None:
    with database.session() as session:
        job = session.get(Job, job_id)
        if job is None:
            return
        with explaining_deletion(session, Project.id == job.project_id):
            project = session.get_one(Project, job.project_id)
            engine_schedule.request_if_due(session, project)
            schedule.request_if_due(session, project)
            if job.kind is JobKind.TRAIN:
                from termloom.training import model_files

                model_files.prune(session, project)
            _remove_upload(session, job)
            importer.erase_pending_rows(session, project)


def _remove_upload(session: Session, job: Job) -> None:
    if upload := session.scalar(select(Import).filter_by(job_id=job.id)):
        uploads.remove_files(session, upload)


class _Reporter:
    """Writes a job's progress in a transaction of its own, a few times a second at most."""

    def __init__(self, database: Database, job_id: int) -> None:
        self.database, self.job_id = database, job_id
        self.reported_at = 0.0

    def __call__(self, done: float, stage: str) -> None:
        if time.monotonic() - self.reported_at < SECONDS_BETWEEN_REPORTS:
            return
        self.reported_at = time.monotonic()
        with self.database.session.begin() as session:
            report = update(Job).filter_by(id=self.job_id).values(progress=done, stage=stage)
            if session.scalar(report.returning(Job.id)) is None:
                raise ProjectDeleted
