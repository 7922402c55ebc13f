"""What an import did besides adding rows, so that it can be taken back."""

from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import Base, ConceptId, Id
from termloom.store.tables.work import Import

# Not a column: it records that the concept's preferred term became another one.
LABEL = "label"
# What is left of that once it is taken back. `after` is the newest decision's id at that time.
LABEL_TAKEN_BACK = "label taken back"


class Amendment(Base):
    """A change that an import made to a concept or term that was there before it."""

    __tablename__ = "amendments"

    id: Mapped[Id]
    import_id: Mapped[int] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), index=True)
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    # None where the concept itself changed.
    term_id: Mapped[int | None] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)
    field: Mapped[str]
    before: Mapped[Any] = mapped_column(JSON)
    after: Mapped[Any] = mapped_column(JSON)
    # The project's newest decision at the time: its place in the order of events.
    after_decision_id: Mapped[int]

    upload: Mapped[Import] = relationship()


class Repeat(Base):
    """An import found this term, pair or draft there already, and keeps it if the first one is taken back."""

    __tablename__ = "repeats"

    id: Mapped[Id]
    import_id: Mapped[int] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), index=True)
    term_id: Mapped[int | None] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)
    pair_id: Mapped[int | None] = mapped_column(ForeignKey("pairs.id", ondelete="CASCADE"), index=True)
    draft_id: Mapped[int | None] = mapped_column(ForeignKey("drafts.id", ondelete="CASCADE"), index=True)
