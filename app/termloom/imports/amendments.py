"""Changes that an import makes to rows that were there before it. Each is logged, so it can be reversed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from termloom.store import Amendment, Concept, Import, Term
from termloom.store.tables.amendments import LABEL, LABEL_TAKEN_BACK


class Change(NamedTuple):
    concept_id: int
    field: str
    before: object
    after: object
    term_id: int | None = None


def apply(session: Session, upload: Import, changes: Sequence[Change], after_decision_id: int) -> None:
    if changes:
        shared = {"import_id": upload.id, "after_decision_id": after_decision_id}
        session.connection().execute(insert(Amendment), [change._asdict() | shared for change in changes])
        _write(session, changes)


def reverse(session: Session, upload: Import, after_decision_id: int) -> None:
    """Put back each value that nobody has changed again since."""
    logged = session.scalars(select(Amendment).filter_by(import_id=upload.id).order_by(Amendment.id.desc()))
    for change in logged.all():
        if change.field != LABEL:
            table = Term if change.term_id else Concept
            row = update(table).filter_by(
                id=change.term_id or change.concept_id, **{change.field: change.after}
            )
            session.connection().execute(row.values({change.field: change.before}))
    session.execute(delete(Amendment).where(Amendment.import_id == upload.id, Amendment.field != LABEL))
    ended = {"field": LABEL_TAKEN_BACK, "before": None, "after": after_decision_id}
    session.execute(update(Amendment).filter_by(import_id=upload.id).values(ended))


def _write(session: Session, changes: Iterable[Change]) -> None:
    concepts, terms = [], []
    for change in changes:
        if change.term_id:
            terms.append({"id": change.term_id, change.field: change.after})
        elif change.field != LABEL:
            concepts.append({"id": change.concept_id, change.field: change.after})
    session.execute(update(Concept), concepts)
    session.execute(update(Term), terms)
