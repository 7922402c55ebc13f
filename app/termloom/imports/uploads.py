"""Receive a file, show how it would be read, and queue its import."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from termloom import formats, projects
from termloom.errors import Conflict, NotFound
from termloom.formats import FormatError, Layout, Question, ReadOptions
from termloom.formats.questions import question_in
from termloom.imports import choices, entries, releases
from termloom.imports.choices import Choices
from termloom.imports.report import Release
from termloom.store import FileRole, Import, Job, JobKind, Project, files, now

KEPT_UNCONFIRMED = timedelta(days=1)
SETBACK_SHOWN_FOR = timedelta(minutes=10)

_NO_RELEASE = "It is not taken as a new release: none of its preferred terms has the id of a stored concept."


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


@dataclass(frozen=True)
class Preview:
    layout: Layout
    # How it differs from the stored lexicon, if they share ids; and whether it would be taken as a release.
    release: Release | None = None
    is_release: bool = False
    # Why it could not be imported as it is.
    problem: str | None = None
    # Set if a choice would settle the problem.
    question: Question | None = None


def preview(session: Session, project: Project, upload: Import, chosen: Choices) -> Preview:
    if upload.file_id is None or upload.job:
        raise Conflict("This file has already been imported.")
    if upload.role.is_corpus:
        raise Conflict("A corpus has no columns to preview.")
    with files.on_disk(session, upload.file_id) as path:
        return preview_file(session, project, upload.role, path, upload.file_name, chosen)


def preview_file(
    session: Session, project: Project, role: FileRole, path: Path, name: str, chosen: Choices
) -> Preview:
    reading = choices.read(project, role, path, name, chosen)
    try:
        first = list(islice(reading.entries(), entries.BATCH))
        comparison = None
        if role.holds_terms and (chosen.release or any(entry.id for entry in first)):
            whole = entries.prepared(session, project, reading.entries())
            comparison = releases.compare(session, project, releases.side_of(role), whole)
    except FormatError as error:
        return Preview(reading.layout, problem=str(error), question=question_in(error))
    if comparison is None:
        warnings = [_NO_RELEASE] if chosen.release else []
        return Preview(replace(reading.layout, warnings=reading.layout.warnings + warnings))
    is_release = comparison.is_likely_for(role) if chosen.release is None else chosen.release
    return Preview(reading.layout, comparison.summary, is_release)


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
    session.delete(upload)
    session.commit()
    if upload.file_id:
        files.remove(session, upload.file_id)


def forget_unconfirmed(session: Session) -> None:
    """Drop previews that nobody came back to, and the files that they or a crash left behind."""
    cutoff = now() - KEPT_UNCONFIRMED
    session.execute(delete(Import).where(Import.job_id.is_(None), Import.created_at < cutoff))
    session.commit()
    files.remove_unused(session, cutoff)


def listing(project: Project) -> Select[Import]:
    return select(Import).filter_by(project_id=project.id).order_by(Import.id.desc())


def unsettled_texts(session: Session, project: Project) -> list[Import]:
    """Corpora and bridge dictionaries, newest first: those under way, or that lately came to nothing."""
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
