"""Receive a file, and queue its import."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import PureWindowsPath
from typing import IO

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from termloom import formats, projects
from termloom.errors import Conflict, NotFound
from termloom.formats import ReadOptions
from termloom.imports import staging
from termloom.store import FileRole, Import, Job, JobKind, Project, files, now

KEPT_UNCONFIRMED = timedelta(days=1)
SETBACK_SHOWN_FOR = timedelta(minutes=10)


def receive(
    session: Session, project: Project, role: FileRole, name: str, stream: IO[bytes], options: ReadOptions
) -> Import:
    projects.require_active(project)
    # Some browsers send the whole path, with either kind of slash.
    file_name = formats.clean_term(PureWindowsPath(name).name) or "upload"
    upload = Import(project_id=project.id, role=role, file_name=file_name, options=_stored(options))
    upload.file_id = files.save(session, project.id, stream)
    session.add(upload)
    session.commit()
    return upload


@contextmanager
def all_or_none(session: Session, project: Project) -> Iterator[list[Import]]:
    """Collects the files of one request. If it fails, its sender hears of none of them, so none is kept."""
    received: list[Import] = []
    try:
        yield received
    except Exception:
        session.rollback()
        for upload in received:
            if upload.job is None:
                discard(session, project, upload)
        raise


def take_as(session: Session, project: Project, upload: Import, role: FileRole) -> None:
    projects.lock_for_change(session, project)
    if upload.job:
        raise Conflict("This import has already started.")
    upload.role = role
    staging.unstage(session, upload)
    session.commit()


def start(session: Session, project: Project, upload: Import, options: ReadOptions | None = None) -> Job:
    """Queue the import. Confirming twice queues it once."""
    projects.lock_for_change(session, project)
    if upload.job is None:
        upload.options = _stored(options) if options else upload.options
        upload.job = Job(project_id=project.id, kind=JobKind.IMPORT, reason=upload.file_name)
    job = upload.job
    session.commit()
    return job


def discard(session: Session, project: Project, upload: Import) -> None:
    projects.lock(session, project)
    if upload.job:
        raise Conflict("This import has already started.")
    file_ids = upload.file_id, upload.staged_file_id
    session.delete(upload)
    session.commit()
    for file_id in filter(None, file_ids):
        files.remove(session, file_id)


def remove_files(session: Session, upload: Import) -> None:
    """Once its job has ended. What is left to do stays, for the next job to finish."""
    if upload.file_id:
        files.remove(session, upload.file_id)
    if upload.finished_up_to is None:
        staging.unstage(session, upload)


def forget_unconfirmed(session: Session) -> None:
    """Drop previews that nobody came back to, and the files that they or a crash left behind."""
    cutoff = now() - KEPT_UNCONFIRMED
    session.execute(delete(Import).where(Import.job_id.is_(None), Import.created_at < cutoff))
    session.commit()
    files.remove_unused(session, cutoff)


def listing(project: Project) -> Select[Import]:
    return select(Import).filter_by(project_id=project.id).order_by(Import.id.desc())


def in_force(session: Session, project: Project) -> list[Import]:
    """Those that are imported and not taken back, newest first."""
    return list(session.scalars(listing(project).where(Import.revision.is_not(None))))


def next_to_check(session: Session, upload: Import) -> Import | None:
    """The first file that came after this one and still waits for a look at its preview."""
    waiting = select(Import).filter_by(project_id=upload.project_id, job_id=None)
    return session.scalar(waiting.where(Import.id > upload.id).order_by(Import.id).limit(1))


def unsettled_texts(session: Session, project: Project) -> list[Import]:
    """Files that are no term lists, newest first: those under way, or that lately came to nothing."""
    recent = (
        upload for upload in session.scalars(listing(project).limit(100)) if not upload.role.holds_terms
    )
    cutoff = now() - SETBACK_SHOWN_FOR
    pending = (upload for upload in recent if not (upload.report and upload.report["added"]))
    return [
        upload for upload in pending if upload.created_at > cutoff or (upload.job and not upload.job.finished)
    ]


def with_id(session: Session, project: Project, import_id: int) -> Import:
    if upload := session.scalar(select(Import).filter_by(id=import_id, project_id=project.id)):
        return upload
    raise NotFound("This project has no such import.")


def _stored(options: ReadOptions) -> dict[str, object]:
    return options.model_dump(mode="json", exclude_defaults=True)
