"""Read the details that are in force."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, bindparam, func, select
from sqlalchemy.orm import Session

from termloom.details.values import Detail, Details
from termloom.store import About, DetailKind, Pair, Project, StoredDetail, Term
from termloom.store.batches import in_batches

COLUMNS = tuple(getattr(StoredDetail, name) for name in Detail._fields)


def seen_from(project_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    return func.coalesce(StoredDetail.project_id, project_id) == project_id


def in_force(project_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    return ~StoredDetail.removed & seen_from(project_id)


_OWN = (
    select(StoredDetail.concept_id, *COLUMNS)
    .where(StoredDetail.concept_id.in_(bindparam("concepts")), in_force(bindparam("project")))
    .order_by(StoredDetail.id)
)
_OF_TRANSLATIONS = (
    select(Pair.concept_id, Term.text, *COLUMNS)
    .join(Term, Term.id == Pair.term_id)
    .join(StoredDetail, StoredDetail.concept_id == Term.concept_id)
    .where(Pair.concept_id.in_(bindparam("concepts")), Pair.project_id + 0 == bindparam("project"))
    .where(Pair.in_force(), ~StoredDetail.removed)
    .order_by(Pair.place, StoredDetail.id)
)


def of_many(session: Session, project: Project, concept_ids: Iterable[int]) -> dict[int, Details]:
    """By the id of a concept of either side. One without details gives an empty `Details`."""
    return _gathered(_own(session, project, concept_ids))


def of(session: Session, project: Project, concept_id: int) -> Details:
    return of_many(session, project, [concept_id])[concept_id]


def with_translations(session: Session, project: Project, concept_ids: Collection[int]) -> dict[int, Details]:
    """Of source concepts, with what the target lexicon says of their translations, as an export shows it."""
    found = _own(session, project, concept_ids)
    for batch in in_batches(concept_ids):
        rows = session.execute(_OF_TRANSLATIONS, {"project": project.id, "concepts": batch})
        for concept_id, translation, *columns in rows:
            detail = Detail(*columns)
            if detail.kind is DetailKind.FIELD:
                detail = detail._replace(about=About.TARGET, term=detail.term or translation)
            if detail.about is About.TARGET:
                found[concept_id].append(detail)
    return _gathered(found)


def _own(session: Session, project: Project, concept_ids: Iterable[int]) -> dict[int, list[Detail]]:
    found = defaultdict(list)
    for batch in in_batches(concept_ids):
        for concept_id, *columns in session.execute(_OWN, {"project": project.id, "concepts": batch}):
            found[concept_id].append(Detail(*columns))
    return found


def _gathered(found: dict[int, list[Detail]]) -> dict[int, Details]:
    return defaultdict(Details, {concept_id: Details.of(details) for concept_id, details in found.items()})
