"""Work out from the log which concepts a copy of the dictionary may have wrong.

This happens when the copy is read, so a decision or an import pays nothing for copies that nobody asks for.
"""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import CompoundSelect, Select, bindparam, delete, exists, insert, literal, select, union
from sqlalchemy.orm import Session

from termloom import projects
from termloom.details import hierarchy
from termloom.store import Change, Concept, Edit, FileImported, Pair, Project, Status, StoredDetail, Term
from termloom.store.tables.publishing import Backlog, Copy, CopyState, FeedItem, IndexedSpelling

_WHICH: dict[str, Any] = {"project_id": bindparam("project"), "copy": bindparam("which_copy")}
_WAITING = select(Backlog.concept_id).filter_by(**_WHICH)
_FIRST = _WAITING.order_by(Backlog.concept_id).limit(bindparam("limit"))
_AMONG = _WAITING.where(Backlog.concept_id.in_(bindparam("concepts")))
_STRIKE = delete(Backlog).filter_by(**_WHICH).where(Backlog.concept_id.in_(bindparam("concepts")))
_ROWS_OF: dict[Copy, type[FeedItem | IndexedSpelling]] = {Copy.FEED: FeedItem, Copy.SPOTTING: IndexedSpelling}


def extend(session: Session, project: Project, copy: Copy) -> None:
    """Add what has changed since the last time. If anything has, it takes the lock; the caller commits."""
    state = session.get(CopyState, (project.id, copy))
    if state and state.revision >= project.revision:
        return
    projects.lock(session, project)
    state = session.get(CopyState, (project.id, copy))
    since = state.revision if state else None
    state = state or CopyState(project_id=project.id, copy=copy)
    state.revision = project.revision
    session.add(state)
    session.flush()
    suspects = union(*_suspects(session, project, copy, since)).subquery()
    is_listed = exists().where(
        Backlog.project_id == project.id, Backlog.copy == copy, Backlog.concept_id == suspects.c[0]
    )
    new = select(literal(project.id), literal(copy.value), suspects.c[0]).where(~is_listed)
    # On the connection, since the rows that a take-back has hidden count too.
    session.connection().execute(insert(Backlog).from_select(["project_id", "copy", "concept_id"], new))


def first(session: Session, project: Project, copy: Copy, limit: int) -> list[int]:
    return list(session.scalars(_FIRST, _which(project, copy) | {"limit": limit}))


def among(session: Session, project: Project, copy: Copy, concept_ids: Collection[int]) -> list[int]:
    return list(session.scalars(_AMONG, _which(project, copy) | {"concepts": list(concept_ids)}))


def strike(session: Session, project: Project, copy: Copy, concept_ids: Collection[int]) -> None:
    """The caller holds the lock, has brought these up to date, and commits."""
    session.connection().execute(_STRIKE, _which(project, copy) | {"concepts": list(concept_ids)})


def _which(project: Project, copy: Copy) -> dict[str, object]:
    return {"project": project.id, "which_copy": copy}


def _suspects(session: Session, project: Project, copy: Copy, since: int | None) -> Iterator[Select[Any]]:
    statuses = select(Status.concept_id).filter_by(project_id=project.id)
    later = (Change.project_id == project.id) & (Change.revision > (since or 0))
    files = session.execute(select(FileImported.import_id, FileImported.undoes_id).where(later)).all()
    # The rows of an import that was taken back may be erased by now, so nothing says what it touched.
    if since is None or any(undoes_id for _, undoes_id in files):
        yield statuses
        yield select(_ROWS_OF[copy].concept_id).filter_by(project_id=project.id)
        return
    yield statuses.where(Status.version > since)
    edited = select(Edit.concept_id).where(later)
    touched = union(edited, *_touched_by([id for id, _ in files if id])).cte()
    is_touched = select(touched.c[0])
    # A concept shows its translations, and its parents' ids, so a change to those is a change to it.
    its_terms = select(Term.id).where(Term.concept_id.in_(is_touched))
    yield select(Pair.concept_id).where(Pair.term_id.in_(its_terms), Pair.project_id + 0 == project.id)
    names: CompoundSelect[Any] = union(
        select(Term.text).where(Term.concept_id.in_(is_touched)),
        select(Concept.own_id).where(Concept.id.in_(is_touched)),
        select(Edit.before).where(later),
    )
    children = select(StoredDetail.concept_id).where(StoredDetail.search_key.in_(names), hierarchy.IS_LINK)
    for ids in is_touched, children:
        yield select(Status.concept_id).where(Status.concept_id.in_(ids), Status.project_id + 0 == project.id)


def _touched_by(import_ids: Collection[int]) -> Iterator[Select[Any]]:
    """The concepts, of either side, that have rows from these imports."""
    if import_ids:
        yield select(Concept.id).where(Concept.import_id.in_(import_ids))
        for table in Term, StoredDetail:
            yield select(table.concept_id).where(table.import_id.in_(import_ids))
