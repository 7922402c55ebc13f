"""What all tables share: column types, constraint names and the mark of an import."""

import enum
from datetime import UTC, datetime
from typing import Annotated, Any

from sqlalchemy import JSON, DateTime, Dialect, Enum, ForeignKey, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, registry


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so times are stored as UTC and get their zone back when read."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


Id = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(default=now)]
ProjectId = Annotated[int, mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))]
ConceptId = Annotated[int, mapped_column(ForeignKey("concepts.id", ondelete="CASCADE"))]
Json = dict[str, Any]

# For tables whose ids are remembered outside the database: SQLite would reuse a deleted row's id.
FRESH_IDS = {"sqlite_autoincrement": True}
# Execution options for a write to many rows, which leaves the session's objects as they are.
UNSYNCED = {"synchronize_session": False}


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    registry = registry(
        type_annotation_map={
            str: Text,
            datetime: UtcTime,
            Json: JSON(none_as_null=True),
            enum.Enum: Enum(
                enum.Enum, native_enum=False, length=20, values_callable=lambda e: [m.value for m in e]
            ),
        }
    )


class Imported:
    """A row that an import may have written. It stays hidden until that import commits; see `visibility`."""

    import_id: Mapped[int | None] = mapped_column(index=True)
