"""Terms that several files hold. Each belongs to the first, and passes to the next if that is taken back."""

from collections.abc import Collection

from sqlalchemy import Select, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session

from termloom.store import Concept, Import, Repeat, Term


def note(session: Session, import_id: int, term_ids: Collection[int]) -> None:
    if term_ids:
        rows = select(literal(import_id), Term.id).where(Term.id.in_(term_ids), Term.import_id != import_id)
        session.connection().execute(insert(Repeat).from_select([Repeat.import_id, Repeat.term_id], rows))


def other_imports(upload: Import) -> Select[int]:
    """The ids of those that are in force."""
    return select(Import.id).where(Import.id != upload.id, Import.revision.is_not(None))


def held_by_others(upload: Import) -> Select[str]:
    """The texts of the terms that `hand_over` would move."""
    others = other_imports(upload)
    repeated = exists().where(Repeat.term_id == Term.id, Repeat.import_id.in_(others))
    return select(Term.text).where(Term.import_id == upload.id, repeated).order_by(Term.id)


def hand_over(session: Session, upload: Import) -> None:
    """Give each of its terms that another import holds too to the oldest of those."""
    others = other_imports(upload)
    heirs = select(func.min(Repeat.import_id)).where(Repeat.term_id == Term.id, Repeat.import_id.in_(others))
    heir = heirs.scalar_subquery()
    repeated = update(Term).where(Term.import_id == upload.id, heir.is_not(None))
    session.connection().execute(repeated.values(import_id=heir))
    # A concept goes with its preferred term.
    label_owner = (
        select(Term.import_id).where(Term.concept_id == Concept.id, Term.preferred).scalar_subquery()
    )
    moved = update(Concept).where(Concept.import_id == upload.id, label_owner.in_(others))
    session.connection().execute(moved.values(import_id=label_owner))
