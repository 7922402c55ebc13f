"""List, load and remove a project's corpora, memories and bridge dictionaries."""

import hashlib
import json
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, BinaryIO

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import NotFound
from termloom.store import (
    CorpusFile,
    Extraction,
    ExtractionKind,
    FileRole,
    Import,
    MemoryUsage,
    Project,
    Side,
    Usage,
    files,
    now,
)
from termloom_models.task import Pair

if TYPE_CHECKING:
    from termloom_models.corpora.corpus import Corpus
    from termloom_models.memories import Memory

_ANY_MEMORY = select(CorpusFile.id).filter_by(project_id=bindparam("project"), role=FileRole.MEMORY).limit(1)
_MEMORY_USAGE = select(MemoryUsage).filter_by(project_id=bindparam("project"), text=bindparam("text"))
_USAGES = (
    select(Usage)
    .filter_by(project_id=bindparam("project"))
    .where(Usage.side.in_(list(Side)), Usage.text.in_(bindparam("texts")))
)


def listing(session: Session, project: Project, role: FileRole | None = None) -> list[CorpusFile]:
    stored = session.scalars(select(CorpusFile).filter_by(project_id=project.id).order_by(CorpusFile.id))
    return [file for file in stored if role in (None, file.role)]


def edition(session: Session, project: Project, role: FileRole) -> str:
    """Changes whenever the files of a role do. Empty if there are none."""
    ids = [file.id for file in listing(session, project, role)]
    return hashlib.sha256(repr(ids).encode()).hexdigest()[:12] if ids else ""


def corpus(session: Session, project: Project, side: Side) -> "Corpus | None":
    from termloom_models.corpora.corpus import Corpus

    parts = list(map(Corpus.load, _opened(session, project, FileRole.corpus_of(side))))
    return Corpus.join(parts) if parts else None


def memory(session: Session, project: Project) -> "Memory | None":
    from termloom_models.memories import Memory

    parts = list(map(Memory.load, _opened(session, project, FileRole.MEMORY)))
    return Memory.join(parts) if parts else None


def has_memory(session: Session, project: Project) -> bool:
    return session.scalar(_ANY_MEMORY, {"project": project.id}) is not None


def bridge(session: Session, project: Project) -> list[Pair]:
    opened = _opened(session, project, FileRole.BRIDGE)
    return [(source, target) for file in opened for source, target in json.load(file)]


def _opened(session: Session, project: Project, role: FileRole) -> Iterator[BinaryIO]:
    """Each file stays open until the next is asked for."""
    for stored in listing(session, project, role):
        with files.on_disk(session, stored.file_id) as path, path.open("rb") as file:
            yield file


def add(session: Session, project: Project, upload: Import, file_id: int, size: int, digest: str) -> None:
    """The caller holds the lock, and commits."""
    values = {"name": upload.file_name, "file_id": file_id, "size": size, "digest": digest}
    session.add(CorpusFile(project_id=project.id, role=upload.role, import_id=upload.id, **values))
    projects.note_major_change(project)


def remove(session: Session, project: Project, row_id: int) -> CorpusFile:
    projects.lock_for_change(session, project)
    stored = session.scalar(select(CorpusFile).filter_by(id=row_id, project_id=project.id))
    if stored is None:
        raise NotFound("This project has no such corpus file.")
    session.delete(stored)
    if upload := session.get(Import, stored.import_id or 0):
        upload.revision, upload.taken_back_at = None, now()
    # What quotes it is not left to the next training, which may fail or never come.
    if stored.role.is_corpus:
        for quoting in Usage, Extraction:
            session.execute(delete(quoting).filter_by(project_id=project.id, side=stored.role.side.value))
    elif stored.role is FileRole.MEMORY:
        session.execute(delete(MemoryUsage).filter_by(project_id=project.id))
        session.execute(delete(Extraction).filter_by(project_id=project.id, side=ExtractionKind.MEMORY))
    projects.note_major_change(project)
    session.commit()
    files.remove(session, stored.file_id)
    return stored


def usages(session: Session, project: Project, texts: Collection[str]) -> dict[Side, dict[str, Usage]]:
    """How each side's corpus uses these terms, by their spelling."""
    found = session.scalars(_USAGES, {"project": project.id, "texts": list(texts)}).all()
    return {side: {usage.text: usage for usage in found if usage.side is side} for side in Side}


def memory_usage(session: Session, project: Project, text: str) -> MemoryUsage | None:
    return session.scalar(_MEMORY_USAGE, {"project": project.id, "text": text})
