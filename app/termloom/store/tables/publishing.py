"""Copies of the dictionary in the forms that programs ask for. A project has none until one does."""

from enum import StrEnum

from sqlalchemy import ForeignKeyConstraint, Index
from sqlalchemy.orm import Mapped, mapped_column

from termloom.store.tables.base import FRESH_IDS, Base, Id, Json, ProjectId
from termloom.store.tables.lexicon import Side


class Copy(StrEnum):
    FEED = "feed"
    SPOTTING = "spotting"


class CopyState(Base):
    """All that had changed by this revision is either in the copy, or in its backlog."""

    __tablename__ = "copies"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    copy: Mapped[Copy] = mapped_column(primary_key=True)
    revision: Mapped[int]


class Backlog(Base):
    """A source concept that may differ from its copy. It may also be gone, so it has no foreign key."""

    __tablename__ = "backlog"
    __table_args__ = (
        ForeignKeyConstraint(
            ["project_id", "copy"], ["copies.project_id", "copies.copy"], ondelete="CASCADE"
        ),
    )

    project_id: Mapped[int] = mapped_column(primary_key=True)
    copy: Mapped[Copy] = mapped_column(primary_key=True)
    concept_id: Mapped[int] = mapped_column(primary_key=True)


class FeedItem(Base):
    """A concept's exported form, as clients get it. The ids give the feed's order."""

    __tablename__ = "feed_items"
    __table_args__ = (
        Index(None, "project_id", "superseded", "id"),
        Index(None, "public_id", "project_id", "superseded"),
        FRESH_IDS,
    )

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    concept_id: Mapped[int] = mapped_column(index=True)
    public_id: Mapped[str]
    # None once the concept has left the dictionary, or a later item has taken this one's place.
    form: Mapped[Json | None]
    # Such an item stays, because a client's cursor may name it.
    superseded: Mapped[bool]
    # Random. It tells this item from one that got the same id after a backup was restored.
    stamp: Mapped[str]


class IndexedSpelling(Base):
    """An approved or forbidden term, under a key that its inflected forms share."""

    __tablename__ = "spellings"
    __table_args__ = (Index(None, "key", "project_id", "side"),)

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    concept_id: Mapped[int] = mapped_column(index=True)
    side: Mapped[Side]
    key: Mapped[str]
    text: Mapped[str]
    status: Mapped[str]
