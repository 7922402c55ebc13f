"""What files have said about a project's translations."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from termloom.store.tables.base import Base, ConceptId, Id, Imported, ProjectId


class ImportedPair(Imported, Base):
    """One file vouches for this translation. Whether that is in force is for the replay to say."""

    __tablename__ = "imported_pairs"

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    # A take-back may remove the term, while this row stays for the concept's history.
    term_id: Mapped[int | None] = mapped_column(ForeignKey("terms.id", ondelete="SET NULL"), index=True)
    text: Mapped[str]
    # Set if the pair counts from an earlier revision than its import's: to repeat it is not to renew it.
    known_since: Mapped[int | None]


class ImportedDraft(Imported, Base):
    """A translation that a file proposes for one concept. It is only text until a person accepts it."""

    __tablename__ = "drafts"

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    text: Mapped[str]
    folded: Mapped[str]
    definition: Mapped[str | None]
