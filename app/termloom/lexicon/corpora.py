"""List, load and remove a project's corpora and bridge dictionaries."""

import hashlib
import json
from collections.abc import Collection
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import NotFound
from termloom.store import CorpusFile, Extraction, FileRole, Project, Side, Usage, files
from termloom_models.task import Pair

if TYPE_CHECKING:
    from termloom_models.corpora.corpus import Corpus

_USAGES = (
    select(Usage)
    .filter_by(project_id=bindparam("project"))
    .where(Usage.side.in_(list(Side)), Usage.text.in_(bindparam("texts")))
)


def listing(session: Session, project: Project, role: FileRole | None = None) -> list[CorpusFile]:
    stored = session.scalars(select(CorpusFile).filter_by(project_id=project.id).order_by(CorpusFile.id))
    return [file for file in stored if role in (None, file.role)]


def edition(session: Session, project: Project, side: Side) -> str:
    """Changes whenever the side's corpus does. Empty if it has none."""
    ids = [file.id for file in listing(session, project, FileRole.corpus_of(side))]
    return hashlib.sha256(repr(ids).encode()).hexdigest()[:12] if ids else ""


def corpus(session: Session, project: Project, side: Side) -> "Corpus | None":
    from termloom_models.corpora.corpus import Corpus

    parts = []
    for stored in listing(session, project, FileRole.corpus_of(side)):
        with files.on_disk(session, stored.file_id) as path, path.open("rb") as file:
            parts.append(Corpus.load(file))
    return Corpus.join(parts) if parts else None


def bridge(session: Session, project: Project) -> list[Pair]:
    pairs: list[Pair] = []
    for stored in listing(session, project, FileRole.BRIDGE):
        with files.on_disk(session, stored.file_id) as path:
            pairs += ((source, target) for source, target in json.loads(path.read_bytes()))
    return pairs


def remove(session: Session, project: Project, row_id: int) -> CorpusFile:
    projects.lock_for_change(session, project)
    stored = session.scalar(select(CorpusFile).filter_by(id=row_id, project_id=project.id))
    if stored is None:
        raise NotFound("This project has no such corpus file.")
    session.delete(stored)
    if stored.role.is_corpus:
        # Not left to the next training, which may fail or never come.
        for quoting in Usage, Extraction:
            session.execute(delete(quoting).filter_by(project_id=project.id, side=stored.role.side))
    projects.note_major_change(project)
    session.commit()
    files.remove(session, stored.file_id)
    return stored


def usages(session: Session, project: Project, texts: Collection[str]) -> dict[Side, dict[str, Usage]]:
    """How each side's corpus uses these terms, by their spelling."""
    found = session.scalars(_USAGES, {"project": project.id, "texts": list(texts)}).all()
    return {side: {usage.text: usage for usage in found if usage.side is side} for side in Side}
