"""Rows that several files hold. Each belongs to the first, and passes to the next if that is taken back."""

from collections.abc import Collection

from sqlalchemy import func, insert, literal, select, update
from sqlalchemy.orm import Mapped, Session

from termloom.store import Concept, Draft, Import, Pair, Repeat, Term

Table = type[Term | Pair | Draft]

_COLUMNS: dict[Table, Mapped[int | None]] = {
    Term: Repeat.term_id,
    Pair: Repeat.pair_id,
    Draft: Repeat.draft_id,
}


def note(session: Session, import_id: int, table: Table, row_ids: Collection[int]) -> None:
    if row_ids:
        rows = select(literal(import_id), table.id).where(table.id.in_(row_ids), table.import_id != import_id)
        session.connection().execute(insert(Repeat).from_select([Repeat.import_id, _COLUMNS[table]], rows))


def hand_over(session: Session, upload: Import) -> None:
    """Give each of its rows that another import holds too to the oldest of those."""
    others = select(Import.id).where(Import.id != upload.id, Import.revision.is_not(None))
    for table, column in _COLUMNS.items():
        heirs = select(func.min(Repeat.import_id)).where(column == table.id, Repeat.import_id.in_(others))
        heir = heirs.scalar_subquery()
        repeated = update(table).where(table.import_id == upload.id, heir.is_not(None))
        session.connection().execute(repeated.values(import_id=heir))
    # A concept goes with its preferred term.
    label_owner = (
        select(Term.import_id).where(Term.concept_id == Concept.id, Term.preferred).scalar_subquery()
    )
    moved = update(Concept).where(Concept.import_id == upload.id, label_owner.in_(others))
    session.connection().execute(moved.values(import_id=label_owner))
