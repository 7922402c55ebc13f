"""Concepts and their terms."""

from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, ConceptId, Id, Imported, ProjectId

GENERATED_ID_PREFIX = "tl-"


class Side(StrEnum):
    SOURCE = "source"
    TARGET = "target"


class State(StrEnum):
    """How far a source concept has got. It follows from the concept's pairs and decisions."""

    OPEN = "open"
    IN_REVIEW = "in-review"
    TRANSLATED = "translated"
    NEAR_MATCH = "near-match"
    NO_MATCH = "no-match"
    UNTRANSLATED = "untranslated"


class Review(StrEnum):
    """Why a concept waits for a reviewer."""

    DISAGREEMENT = "disagreement"
    UNSURE = "unsure"
    PROPOSAL = "proposal"


class Origin(StrEnum):
    LEXICON = "lexicon"
    EXTRACTED = "extracted"
    # Entered as a translation. It counts as part of the lexicon only while some pair uses it.
    TYPED = "typed"
    # Known only as a draft. Until it is approved, it is offered for no other term.
    DRAFT = "draft"


class Concept(Imported, Base):
    __tablename__ = "concepts"
    __table_args__ = (
        UniqueConstraint("project_id", "side", "own_id"),
        Index(None, "project_id", "side", "retired", "state", "import_id"),
        Index("ix_concepts_in_file_order", "project_id", "side", "retired", "state", "id"),
        Index(None, "project_id", "review"),
        Index(None, "project_id", "first_opinion_by"),
        FRESH_IDS,
    )

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    side: Mapped[Side]
    own_id: Mapped[str | None]
    definition: Mapped[str | None]
    retired: Mapped[bool] = mapped_column(default=False)
    state: Mapped[State] = mapped_column(default=State.OPEN)
    review: Mapped[Review | None]
    # The user whose blind answer waits for a second one.
    first_opinion_by: Mapped[int | None]
    # A strong new candidate has turned up since this decision, so no "none of these" up to it counts.
    returned_after: Mapped[int] = mapped_column(default=0)

    terms: Mapped[list["Term"]] = relationship(
        back_populates="concept", order_by="Term.preferred.desc(), Term.id", passive_deletes=True
    )

    @property
    def label(self) -> str:
        return self.terms[0].text

    @property
    def synonyms(self) -> list[str]:
        return [term.text for term in self.terms[1:] if not term.retired]

    @property
    def public_id(self) -> str:
        return self.own_id or f"{GENERATED_ID_PREFIX}{self.id}"


class Term(Imported, Base):
    __tablename__ = "terms"
    # Paging through a lexicon reads this index alone. There is one more in `search`.
    __table_args__ = (
        Index(
            "ix_terms_in_order",
            *("project_id", "side", "folded", "concept_id", "preferred", "retired", "origin", "import_id"),
        ),
        FRESH_IDS,
    )

    id: Mapped[Id]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    # Copies of the concept's, so that a look-up by spelling needs one index and no join.
    project_id: Mapped[int]
    side: Mapped[Side]
    text: Mapped[str]
    # Without case and accents. For search only: "charge" and "chargé" are two terms.
    folded: Mapped[str]
    preferred: Mapped[bool]
    retired: Mapped[bool] = mapped_column(default=False)
    origin: Mapped[Origin] = mapped_column(default=Origin.LEXICON)

    concept: Mapped[Concept] = relationship(back_populates="terms")

    @property
    def out_of_use(self) -> bool:
        return self.retired or self.concept.retired
