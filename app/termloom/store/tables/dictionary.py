"""What the log and the imported pairs come to. Only `decisions.applying` writes it."""

from enum import StrEnum

from sqlalchemy import ColumnElement, ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import Base, ConceptId, ProjectId
from termloom.store.tables.changes import Relation
from termloom.store.tables.lexicon import Concept, Term


class State(StrEnum):
    """How far a source concept has got."""

    OPEN = "open"
    IN_REVIEW = "in-review"
    TRANSLATED = "translated"
    NEAR_MATCH = "near-match"
    NO_MATCH = "no-match"
    UNTRANSLATED = "untranslated"


UNFINISHED_STATES = State.OPEN, State.IN_REVIEW


class Review(StrEnum):
    """Why a concept waits for a reviewer."""

    DISAGREEMENT = "disagreement"
    UNSURE = "unsure"
    PROPOSAL = "proposal"
    # A file has withdrawn a translation that a person had approved.
    CORRECTION = "correction"


def _index_where_set(column: str, *columns: str) -> Index:
    is_set = text(f"{column} IS NOT NULL")
    columns = "project_id", *columns, column, "concept_id"
    return Index(f"ix_statuses_{column}", *columns, sqlite_where=is_set, postgresql_where=is_set)


class Status(Base):
    """Where one project stands with one source concept. Join it to the concept, which an import may hide."""

    __tablename__ = "statuses"
    __table_args__ = (
        Index("ix_statuses_in_file_order", "project_id", "retired", "state", "concept_id"),
        Index(None, "project_id", "version"),
        _index_where_set("score", "retired", "state"),
        _index_where_set("teaching_place", "retired", "state"),
        _index_where_set("review"),
        _index_where_set("first_opinion_by"),
    )

    concept_id: Mapped[ConceptId] = mapped_column(primary_key=True)
    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    # The revision of the last change that bore on the concept; 0 while there has been none.
    version: Mapped[int]
    # A copy of the concept's, for the queue's indexes.
    retired: Mapped[bool]
    state: Mapped[State]
    review: Mapped[Review | None]
    # The user whose blind answer waits for a second one.
    first_opinion_by: Mapped[int | None]
    # Somebody has said something that does not count yet, if only a blind rejection.
    has_opinions: Mapped[bool]

    # The model whose shortlist applies, and the concept's places in the queue by that list. They are set
    # when a model goes live. A concept that is done keeps its last ones, in case it is reopened.
    model_id: Mapped[int | None]
    score: Mapped[float | None]
    teaching_place: Mapped[int | None]

    concept: Mapped[Concept] = relationship()

    @classmethod
    def in_state(cls, state: State) -> ColumnElement[bool]:
        """And not retired. This is how the queue's indexes start."""
        return (cls.retired == False) & (cls.state == state)  # noqa: E712 - an index needs the "="


class Pair(Base):
    """A source concept and a target term that belong together, or were rejected as a pair."""

    __tablename__ = "pairs"

    concept_id: Mapped[ConceptId] = mapped_column(primary_key=True)
    project_id: Mapped[ProjectId] = mapped_column(primary_key=True, index=True)
    term_id: Mapped[int] = mapped_column(
        ForeignKey("terms.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    # Among the concept's pairs: the preferred one first, then in the order in which they came.
    place: Mapped[int]
    approved: Mapped[bool]
    rejected: Mapped[bool]
    preferred: Mapped[bool]
    # A near match is never `approved`, so that nothing takes it for a translation by oversight.
    relation: Mapped[Relation | None]
    # Approved by a bulk accept alone.
    bulk: Mapped[bool]
    # It rests on one of these two.
    decision_id: Mapped[int | None]
    import_id: Mapped[int | None]

    concept: Mapped[Concept] = relationship()
    term: Mapped[Term] = relationship(lazy="joined", innerjoin=True)

    @classmethod
    def in_force(cls) -> ColumnElement[bool]:
        """A translation or a near match."""
        return ~cls.rejected
