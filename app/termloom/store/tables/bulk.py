"""Bulk accepts."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, ConceptId, Created, Id, ProjectId
from termloom.store.tables.people import User
from termloom.store.tables.work import TrainedModel


class Bulk(Base):
    """One bulk accept, from the drawing of its sample on. Its decisions carry its id."""

    __tablename__ = "bulks"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    # Who drew the sample, and later who accepted the rest.
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    model_id: Mapped[int]
    threshold: Mapped[float]
    # The number of pairs that the sample was drawn from.
    covered: Mapped[int]
    sample_size: Mapped[int]
    created_at: Mapped[Created]

    # Set when the rest is accepted, so that later decisions do not change the record.
    wrong_in_sample: Mapped[int] = mapped_column(default=0)
    accepted: Mapped[int] = mapped_column(default=0)
    accepted_at: Mapped[datetime | None]
    undone_at: Mapped[datetime | None]

    user: Mapped[User] = relationship(lazy="joined")
    model: Mapped[TrainedModel | None] = relationship(
        primaryjoin="foreign(Bulk.model_id) == TrainedModel.id", viewonly=True
    )

    @property
    def rest(self) -> int:
        return self.covered - self.sample_size


class CoveredPair(Base):
    """A suggestion as it stood when the sample was drawn. It is kept until the rest is accepted."""

    __tablename__ = "covered_pairs"

    bulk_id: Mapped[int] = mapped_column(ForeignKey("bulks.id", ondelete="CASCADE"), primary_key=True)
    concept_id: Mapped[ConceptId] = mapped_column(primary_key=True, index=True)
    term_id: Mapped[int] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)
    source_text: Mapped[str]
    target_text: Mapped[str]
    score: Mapped[float]
    # None outside the sample.
    sample_place: Mapped[int | None]
