"""A project's corpora and bridge dictionaries, and what is worked out from them."""

from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, ProjectId
from termloom.store.tables.lexicon import Side
from termloom.store.tables.work import FileRole


class CorpusFile(Base):
    """One upload, as the worker left it: a tokenised and counted corpus, or a bridge dictionary's pairs."""

    __tablename__ = "corpus_files"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    role: Mapped[FileRole]
    name: Mapped[str]
    file_id: Mapped[int] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"))
    # Words in a corpus, pairs in a bridge dictionary.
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


class Extraction(Base):
    """The likely terms of one side's corpus."""

    __tablename__ = "extractions"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    side: Mapped[Side] = mapped_column(primary_key=True)
    edition: Mapped[str]
    # Best first, each [term, frequency, score].
    terms: Mapped[list[Any]] = mapped_column(JSON)
