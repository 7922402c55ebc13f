"""Decisions, the pairs that follow from them, and people's edits and comments."""

from enum import StrEnum

from sqlalchemy import JSON, ColumnElement, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import Base, ConceptId, Created, Id, Imported, ProjectId
from termloom.store.tables.lexicon import Concept, Term
from termloom.store.tables.people import User


class Relation(StrEnum):
    """How a target that is no exact translation stands to the source."""

    BROADER = "broader"
    NARROWER = "narrower"
    CLOSE = "close"


class Verdict(StrEnum):
    ACCEPT = "accept"
    SYNONYM = "synonym"
    PREFER = "prefer"
    BROADER = Relation.BROADER.value
    NARROWER = Relation.NARROWER.value
    CLOSE = Relation.CLOSE.value
    UNSURE = "unsure"
    REJECT = "reject"
    NONE = "none"
    SKIP = "skip"
    KEEP = "keep"
    REOPEN = "reopen"
    UNDO = "undo"

    @property
    def approves(self) -> bool:
        return self in (Verdict.ACCEPT, Verdict.SYNONYM, Verdict.PREFER)

    @property
    def relation(self) -> Relation | None:
        return Relation(self) if self in (Verdict.BROADER, Verdict.NARROWER, Verdict.CLOSE) else None

    @property
    def has_target(self) -> bool:
        return self.approves or self.relation is not None or self is Verdict.REJECT


class Decision(Base):
    """One person's verdict. Rows are only ever added: an undo is another row."""

    __tablename__ = "decisions"
    __table_args__ = (
        Index(None, "project_id", "id"),
        Index(None, "project_id", "user_id", "id"),
        UniqueConstraint("user_id", "submission"),
    )

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    verdict: Mapped[Verdict]
    term_id: Mapped[int | None] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)
    undoes_id: Mapped[int | None] = mapped_column(unique=True)
    # The client's name for the request, by which a repeat is recognised.
    submission: Mapped[str | None]
    created_at: Mapped[Created]

    # It counts once a second person has independently said the same.
    blind: Mapped[bool] = mapped_column(default=False)
    # It is only a proposal to a reviewer.
    proposed: Mapped[bool] = mapped_column(default=False)
    # A reviewer's last word, which ends what was blind or proposed before it.
    ruling: Mapped[bool] = mapped_column(default=False)
    # Part of a bulk accept: nobody looked at this very pair.
    bulk_id: Mapped[int | None] = mapped_column(index=True)

    # What the person saw.
    source_text: Mapped[str]
    target_text: Mapped[str | None]
    model_id: Mapped[int | None]
    rank: Mapped[int | None]
    # For "none of these", the ids of the terms that were on offer.
    passed_over: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))

    concept: Mapped[Concept] = relationship()
    term: Mapped[Term | None] = relationship()
    user: Mapped[User] = relationship()


class Pair(Imported, Base):
    """A source concept and a target term that belong together, or were rejected as a pair.

    An import writes the pairs that it holds; everything else here is derived from the decisions.
    """

    __tablename__ = "pairs"
    __table_args__ = (UniqueConstraint("concept_id", "term_id"),)

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    concept_id: Mapped[ConceptId]
    term_id: Mapped[int] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)
    # An imported pair is neither while it has no force: its target is retired, or its concept was reopened.
    approved: Mapped[bool] = mapped_column(default=False)
    rejected: Mapped[bool] = mapped_column(default=False)
    preferred: Mapped[bool] = mapped_column(default=False)
    # A near match is never `approved`, so that nothing takes it for a translation by oversight.
    relation: Mapped[Relation | None]
    # Approved by a bulk accept alone.
    bulk: Mapped[bool] = mapped_column(default=False)
    decision_id: Mapped[int | None]
    # For an imported pair, the project's newest decision at the time: its place in the order of events.
    after_decision_id: Mapped[int] = mapped_column(default=0)

    concept: Mapped[Concept] = relationship()
    term: Mapped[Term] = relationship(lazy="joined", innerjoin=True)

    @classmethod
    def in_force(cls) -> ColumnElement[bool]:
        """A translation or a near match."""
        return cls.approved | cls.relation.is_not(None)


class Draft(Imported, Base):
    """A translation that a file proposes without vouching for it. It is offered, and never learnt from."""

    __tablename__ = "drafts"
    __table_args__ = (UniqueConstraint("concept_id", "term_id"),)

    id: Mapped[Id]
    concept_id: Mapped[ConceptId]
    term_id: Mapped[int] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)


class Edit(Base):
    """A change that a person made to a lexicon."""

    # The actions that a later release must not reverse.
    RETIRED = "retired"
    DEFINED = "changed the definition"

    __tablename__ = "edits"

    id: Mapped[Id]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    action: Mapped[str]
    # Set for a correction, so that files and models that know the old spelling still find the term.
    corrected_term_id: Mapped[int | None] = mapped_column(
        ForeignKey("terms.id", ondelete="CASCADE"), index=True
    )
    before: Mapped[str | None]
    after: Mapped[str | None]
    created_at: Mapped[Created]

    user: Mapped[User] = relationship()


class Comment(Base):
    __tablename__ = "comments"

    id: Mapped[Id]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    text: Mapped[str]
    created_at: Mapped[Created]

    user: Mapped[User] = relationship(lazy="joined")
