"""The log of all that has happened to a project's concepts. Rows are only ever added."""

from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, Json, ProjectId
from termloom.store.tables.lexicon import Concept
from termloom.store.tables.people import User
from termloom.store.tables.work import Import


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

    @property
    def closes(self) -> bool:
        """With such a verdict a person is done with a term, and they have one of them at a time."""
        return self in (Verdict.ACCEPT, Verdict.UNSURE, Verdict.NONE) or self.relation is not None


class Wording(StrEnum):
    """How a person came by the target that they gave."""

    PICKED = "picked"
    # They changed a candidate.
    EDITED = "edited"
    TYPED = "typed"


class Operation(StrEnum):
    """What an edit does: to its term if it names one, and else to its concept."""

    ADDED = "added"
    CORRECTED = "corrected"
    DEFINED = "defined"
    IDENTIFIED = "identified"
    RETIRED = "retired"
    RESTORED = "restored"
    # A term that was only typed, or only a draft, gets another origin.
    LISTED = "listed"
    # A release gives the concept another preferred term, and so perhaps another meaning.
    RELABELLED = "relabelled"
    PROMOTED = "promoted"
    DEMOTED = "demoted"
    # A file forbids a source concept's translation, or gives the one named in `after` in its place.
    WITHDRAWN = "withdrawn"
    # A release prefers this translation to those that earlier files gave.
    PUT_FIRST = "put-first"
    DETAIL_ADDED = "detail-added"
    DETAIL_REMOVED = "detail-removed"
    # A file has details for a stored concept. They carry its id, and have no entries of their own.
    DESCRIBED = "described"

    @property
    def concerns_a_pair(self) -> bool:
        """Then the edit's concept is a source concept, and its term a target."""
        return self in (Operation.WITHDRAWN, Operation.PUT_FIRST)


class Change(Base):
    """One entry. The log's order is by revision, and the entries of one action share a revision."""

    __tablename__ = "changes"
    __table_args__ = (
        Index(None, "project_id", "revision"),
        Index(None, "project_id", "user_id", "id"),
        UniqueConstraint("user_id", "submission"),
        FRESH_IDS,
    )
    __mapper_args__ = {"polymorphic_on": "kind", "with_polymorphic": "*"}  # noqa: RUF012

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    revision: Mapped[int]
    kind: Mapped[str]
    created_at: Mapped[Created]
    # No foreign keys: the log outlives the rows that a take-back removes.
    concept_id: Mapped[int | None] = mapped_column(index=True)
    term_id: Mapped[int | None] = mapped_column(index=True)
    # A person made the change, or an import did, or neither if it was a model.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), index=True)
    # Set in an entry that takes an earlier one back.
    undoes_id: Mapped[int | None] = mapped_column(index=True)
    # The client's name for the request, by which a repeat is recognised.
    submission: Mapped[str | None]
    # What an edit replaces. In a decision, what its target corrects; see `decisions.corrections`.
    before: Mapped[str | None]

    user: Mapped[User] = relationship()
    upload: Mapped[Import | None] = relationship()
    concept: Mapped[Concept] = relationship(
        primaryjoin="foreign(Change.concept_id) == Concept.id", viewonly=True
    )


class Decision(Change):
    """One person's verdict on a source concept, with what they saw."""

    __mapper_args__ = {"polymorphic_identity": "decision"}  # noqa: RUF012

    verdict: Mapped[Verdict] = mapped_column(nullable=True)
    # It counts once a second person has independently said the same.
    blind: Mapped[bool] = mapped_column(default=False)
    # It is only a proposal to a reviewer.
    proposed: Mapped[bool] = mapped_column(default=False)
    # A reviewer's last word, which ends what was blind or proposed before it.
    ruling: Mapped[bool] = mapped_column(default=False)
    # Part of a bulk accept: nobody looked at this very pair.
    bulk_id: Mapped[int | None] = mapped_column(index=True)

    source_text: Mapped[str] = mapped_column(nullable=True)
    target_text: Mapped[str | None]
    model_id: Mapped[int | None]
    # The target's place in that model's ranking.
    rank: Mapped[int | None]
    # The texts of the candidates.
    shown: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    # Both are None if no target was given, or if a client did not say.
    wording: Mapped[Wording | None]
    typed_characters: Mapped[int | None]


class Edit(Change):
    """A change to a lexicon, by a person or by an import."""

    __mapper_args__ = {"polymorphic_identity": "edit"}  # noqa: RUF012

    operation: Mapped[Operation] = mapped_column(nullable=True)
    after: Mapped[str | None]
    # The columns of the detail that is added or removed.
    detail: Mapped[Json | None]


class FileImported(Change):
    """From here on, the concepts, terms, imported pairs and drafts that carry the import's id count."""

    __mapper_args__ = {"polymorphic_identity": "import"}  # noqa: RUF012


class Returned(Change):
    """A term without a match is open again, because a model has a strong candidate that nobody saw."""

    __mapper_args__ = {"polymorphic_identity": "return"}  # noqa: RUF012
