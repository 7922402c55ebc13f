"""What is known of a concept beyond its terms and its definition."""

from enum import StrEnum

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from termloom.store.tables.base import Base, ConceptId, Id, Imported

_HAS_KEY = text("search_key IS NOT NULL")


class DetailKind(StrEnum):
    FIELD = "field"
    FORBIDDEN = "forbidden"
    DO_NOT_TRANSLATE = "do-not-translate"
    PARENT = "parent"


class About(StrEnum):
    """The whole concept, or its terms in one of a project's two languages."""

    CONCEPT = "concept"
    SOURCE = "source"
    TARGET = "target"


class StoredDetail(Imported, Base):
    """One file or one person has said this. Each has a row of its own, so a take-back leaves the others'.

    `details.values.Detail` explains the columns that it shares.
    """

    __tablename__ = "details"
    __table_args__ = (Index(None, "search_key", sqlite_where=_HAS_KEY, postgresql_where=_HAS_KEY),)

    id: Mapped[Id]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    # Set if it is about the target language, and so none of another project's business.
    project_id: Mapped[int | None] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    kind: Mapped[DetailKind]
    about: Mapped[About]
    term: Mapped[str]
    name: Mapped[str]
    text: Mapped[str]
    # A parent as it is named, or a forbidden term without case and accents.
    search_key: Mapped[str | None]
    removed: Mapped[bool] = mapped_column(default=False)
    # The id of the import that removed it; None if a person did.
    removed_by: Mapped[int | None]
