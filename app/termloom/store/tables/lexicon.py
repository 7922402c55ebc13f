"""Lexicons, their concepts and their terms. Nothing here belongs to one project."""

from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, ConceptId, Id, Imported

GENERATED_ID_PREFIX = "tl-"


class Side(StrEnum):
    """The part that a lexicon plays in a project."""

    SOURCE = "source"
    TARGET = "target"


class Origin(StrEnum):
    """Where a term or a candidate comes from."""

    LEXICON = "lexicon"
    EXTRACTED = "extracted"
    # A person gave it as a translation. It is part of the lexicon only while some pair uses it.
    TYPED = "typed"
    # A file gives it without vouching for it.
    DRAFT = "draft"


class Lexicon(Base):
    __tablename__ = "lexicons"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    language: Mapped[str]


class Concept(Imported, Base):
    __tablename__ = "concepts"
    __table_args__ = (
        UniqueConstraint("lexicon_id", "own_id"),
        Index(None, "lexicon_id", "retired"),
        FRESH_IDS,
    )

    id: Mapped[Id]
    lexicon_id: Mapped[int] = mapped_column(ForeignKey("lexicons.id", ondelete="CASCADE"))
    own_id: Mapped[str | None]
    definition: Mapped[str | None]
    retired: Mapped[bool] = mapped_column(default=False)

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
    def is_distinct(self) -> bool:
        """Whether anything tells it from another concept of the same spelling."""
        return bool(self.own_id or self.definition)

    @property
    def public_id(self) -> str:
        return self.own_id or f"{GENERATED_ID_PREFIX}{self.id}"


class Term(Imported, Base):
    __tablename__ = "terms"
    # Paging through a lexicon reads this index alone. There is one more in `search`.
    __table_args__ = (
        Index(
            "ix_terms_in_order",
            *("lexicon_id", "folded", "concept_id", "preferred", "retired", "origin", "import_id"),
        ),
        FRESH_IDS,
    )

    id: Mapped[Id]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    # A copy of the concept's, so that a look-up by spelling needs one index and no join.
    lexicon_id: Mapped[int]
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

    @property
    def is_marked_retired(self) -> bool:
        """A preferred term is retired together with its concept."""
        return self.concept.retired if self.preferred else self.retired


class Repeat(Base):
    """An import found this term there already, and keeps it if the first import is taken back."""

    __tablename__ = "repeats"

    id: Mapped[Id]
    import_id: Mapped[int] = mapped_column(ForeignKey("imports.id", ondelete="CASCADE"), index=True)
    term_id: Mapped[int] = mapped_column(ForeignKey("terms.id", ondelete="CASCADE"), index=True)
