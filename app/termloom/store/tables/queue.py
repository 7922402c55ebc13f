"""Who wants which terms, and who is looking at which."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.project_settings import Order
from termloom.store.tables.base import Base, ConceptId, ProjectId
from termloom.store.tables.lexicon import Concept


class QueueChoice(Base):
    """Which of a project's open terms a person wants, and in what order."""

    __tablename__ = "queue_choices"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    order: Mapped[Order]
    search: Mapped[str]
    # Only this concept, and all below it.
    branch_id: Mapped[int | None] = mapped_column(ForeignKey("concepts.id", ondelete="SET NULL"))

    branch: Mapped[Concept | None] = relationship()


class Reservation(Base):
    """A term that a person is looking at, alone or on a sheet, so that nobody else is given it."""

    __tablename__ = "reservations"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    concept_id: Mapped[ConceptId] = mapped_column(primary_key=True, index=True)
    expires_at: Mapped[datetime]
