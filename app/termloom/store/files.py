"""Uploads and models, kept in the database so that every process can reach them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from sqlalchemy import ForeignKey, delete, exists, insert, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Mapped, Session, mapped_column

from termloom.store.batches import Pace
from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, ProjectId

# Each piece is its own commit, so that SQLite's one writer is never held for long.
PIECE_BYTES = 1024 * 1024


class File(Base):
    __tablename__ = "files"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    created_at: Mapped[Created]


class FilePiece(Base):
    __tablename__ = "file_pieces"

    file_id: Mapped[int] = mapped_column(ForeignKey("files.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]


def save(session: Session, project_id: int, stream: IO[bytes]) -> int:
    file = File(project_id=project_id)
    session.add(file)
    session.commit()
    file_id = file.id
    pace = Pace(session)
    try:
        for number, content in enumerate(iter(lambda: stream.read(PIECE_BYTES), b"")):
            session.execute(insert(FilePiece).values(file_id=file_id, number=number, content=content))
            pace.commit()
    except OperationalError:
        # On a full disk, the first pieces would take the last room. `remove_unused` comes only much later.
        session.rollback()
        with suppress(OperationalError):
            remove(session, file_id)
        raise
    return file_id


@contextmanager
def on_disk(session: Session, file_id: int) -> Iterator[Path]:
    """A temporary copy, for readers that need to seek."""
    pieces = select(FilePiece.content).where(FilePiece.file_id == file_id).order_by(FilePiece.number)
    with TemporaryDirectory(prefix="termloom-") as folder:
        path = Path(folder, "file")
        with path.open("wb") as copy:
            copy.writelines(session.scalars(pieces.execution_options(yield_per=1)))
        yield path


def remove(session: Session, file_id: int) -> None:
    for number in session.scalars(select(FilePiece.number).where(FilePiece.file_id == file_id)).all():
        session.execute(delete(FilePiece).where(FilePiece.file_id == file_id, FilePiece.number == number))
        session.commit()
    session.execute(delete(File).where(File.id == file_id))
    session.commit()


def remove_unused(session: Session, older_than: datetime) -> None:
    """Remove the files that no row refers to. A newer one may still be on its way in."""
    tables = (table for table in Base.metadata.sorted_tables if table is not FilePiece.__table__)
    owners = [column for table in tables for column in table.c if column.name.endswith("file_id")]
    unused = select(File.id).where(File.created_at < older_than)
    for file_id in session.scalars(unused.where(*(~exists().where(c == File.id) for c in owners))).all():
        remove(session, file_id)
