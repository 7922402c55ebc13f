"""Changes to many concepts, from their preview to their undo."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, ProjectId
from termloom.store.tables.lexicon import Side
from termloom.store.tables.people import User


class Means(StrEnum):
    """How a person asked for it."""

    IN_PLACE = "in-place"
    SELECTION = "selection"
    REPLACEMENT = "replacement"
    SPREADSHEET = "spreadsheet"


class Stage(StrEnum):
    READY = "ready"
    # By the person, in the preview.
    LEFT_OUT = "left-out"
    # It cannot be applied, and its remark says why.
    FLAGGED = "flagged"
    APPLIED = "applied"
    UNDONE = "undone"
    # The undo has passed it over, because something has happened to it since.
    KEPT = "kept"


class Force(StrEnum):
    """What the review rules make of a row."""

    AT_ONCE = "at-once"
    PROPOSAL = "proposal"
    BLIND = "blind"


class MassChange(Base):
    __tablename__ = "mass_changes"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    means: Mapped[Means]
    side: Mapped[Side]
    title: Mapped[str]
    # Sentences about the whole of it.
    notes: Mapped[list[str]] = mapped_column(JSON)
    created_at: Mapped[Created]
    # When each began. The rows say how far it has got.
    applied_at: Mapped[datetime | None]
    undone_at: Mapped[datetime | None]

    user: Mapped[User] = relationship()


class MassRow(Base):
    """What is to change in one concept. A row is applied whole, or not at all."""

    __tablename__ = "mass_rows"

    change_id: Mapped[int] = mapped_column(
        ForeignKey("mass_changes.id", ondelete="CASCADE"), primary_key=True
    )
    place: Mapped[int] = mapped_column(primary_key=True)
    # No foreign key, since a take-back may remove the concept. None if a spreadsheet's row names none.
    concept_id: Mapped[int | None]
    label: Mapped[str]
    # In the spreadsheet.
    line: Mapped[int | None]
    # Each with the fields of `bulk.changes.wishes.Alteration`.
    alterations: Mapped[list[Any]] = mapped_column(JSON)
    # The project's revision when the person saw the concept, and a digest of the concept in the preview.
    seen: Mapped[int]
    digest: Mapped[str]
    stage: Mapped[Stage]
    force: Mapped[Force]
    remark: Mapped[str]
    # Set when it is applied, for the undo: the revision of its decisions, and its edits.
    revision: Mapped[int | None]
    edits: Mapped[list[Any]] = mapped_column(JSON)
