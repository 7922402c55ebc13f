"""A project's corpora, memories and bridge dictionaries, and what is worked out from them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, ProjectId
from termloom.store.tables.lexicon import Side
from termloom.store.tables.work import FileRole


class CorpusFile(Base):
    """One upload, as the worker left it: a counted corpus, an aligned memory, or a bridge's pairs."""

    __tablename__ = "corpus_files"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    role: Mapped[FileRole]
    name: Mapped[str]
    file_id: Mapped[int] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"))
    import_id: Mapped[int | None]
    # Words in a corpus, segments in a memory, pairs in a bridge dictionary.
    size: Mapped[int]
    # Of the content, so that a second upload is recognised in any packing or encoding.
    digest: Mapped[str]
    created_at: Mapped[Created]


class Usage(Base):
    """How a spelling is used in its side's corpus."""

    __tablename__ = "usages"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    side: Mapped[Side] = mapped_column(primary_key=True)
    text: Mapped[str] = mapped_column(primary_key=True)
    # Names the set of corpus files that was searched.
    edition: Mapped[str]
    frequency: Mapped[int]
    # Each [before, term, after].
    snippets: Mapped[list[Any]] = mapped_column(JSON)


class Rival(NamedTuple):
    """One way in which a memory translates a term.

    Attributes:
        spellings: Its inflections, case-folded.
        examples: Segments with their translations, each as [before, term, after].
    """

    text: str
    uses: int
    spellings: Sequence[str]
    examples: Sequence[Sequence[Sequence[str]]]


class MemoryUsage(Base):
    """How the memories translate a source spelling."""

    __tablename__ = "memory_usages"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    text: Mapped[str] = mapped_column(primary_key=True)
    edition: Mapped[str]
    frequency: Mapped[int]
    translations: Mapped[list[Any]] = mapped_column(JSON)

    @property
    def rivals(self) -> list[Rival]:
        """The most used first."""
        return [Rival(*row) for row in self.translations]


class ExtractionKind(StrEnum):
    """What a list was extracted from: a side's corpus, or the memories."""

    SOURCE = "source"
    TARGET = "target"
    MEMORY = "memory"

    @property
    def side(self) -> Side:
        """Of its terms."""
        return Side.TARGET if self is ExtractionKind.TARGET else Side.SOURCE

    @property
    def role(self) -> FileRole:
        return FileRole.MEMORY if self is ExtractionKind.MEMORY else FileRole.corpus_of(self.side)

    @property
    def text(self) -> str:
        return self.role.replace("-", " ")


class Extraction(Base):
    """The likely terms of one side's corpus, or the likely term pairs of the memories."""

    __tablename__ = "extractions"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    side: Mapped[ExtractionKind] = mapped_column(primary_key=True)
    edition: Mapped[str]
    # Best first, each [term, frequency, score], then its snippets and its translation if it has them.
    terms: Mapped[list[Any]] = mapped_column(JSON)


class ExtractionMark(Base):
    """What a manager said about an extracted term. It outlasts the list, and applies to later ones."""

    __tablename__ = "extraction_marks"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    kind: Mapped[ExtractionKind] = mapped_column(primary_key=True)
    # As it was extracted, case-folded.
    listed: Mapped[str] = mapped_column(primary_key=True)
    left_out: Mapped[bool] = mapped_column(default=False)
    # The mended forms.
    term: Mapped[str | None]
    translation: Mapped[str | None]
