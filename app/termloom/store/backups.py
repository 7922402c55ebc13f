"""A backup is a SQLite database, whichever kind it was taken from. So migrations keep old ones readable."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from sqlalchemy import Connection, delete, func, insert, select, update

from termloom.errors import Conflict, InvalidInput
from termloom.settings import Settings
from termloom.store.database import Database
from termloom.store.files import FilePiece
from termloom.store.tables.base import Base
from termloom.store.tables.people import Credential, FailedLogin, User
from termloom.store.tables.projects import Project
from termloom.store.tables.work import UNFINISHED, Job

ROWS_AT_ONCE = 1000


def back_up(database: Database, path: Path) -> None:
    """Write the data as it stands at one moment, while people go on working."""
    with TemporaryDirectory(prefix=".termloom-", dir=path.parent) as folder:
        with _scratch(Path(folder)) as copy, _snapshot(database) as source, copy.engine.begin() as target:
            _copy_tables(source, target)
        copy.file.replace(path)


def restore(database: Database, path: Path) -> None:
    """All or nothing. A copy of the backup is upgraded first, so it may be of any earlier release."""
    with TemporaryDirectory(prefix="termloom-") as folder, database.engine.begin() as target:
        if any(target.scalar(select(table.id).limit(1)) for table in (User, Project)):
            raise Conflict("This database is in use. Restore into an empty one.")
        _require_backup(shutil.copyfile(path, Path(folder, "termloom.db")), path.name)
        # A server that has been started once has made a set-up link.
        for leftovers in Credential, FailedLogin:
            target.execute(delete(leftovers))
        with _scratch(Path(folder)) as copy, _snapshot(copy) as source:
            _copy_tables(source, target)
        # The job queue may remember these as finished, so they start afresh.
        for job_id in target.scalars(select(Job.id).where(Job.state.in_(UNFINISHED))).all():
            target.execute(update(Job).filter_by(id=job_id).values(workflow_id=uuid4().hex))
        if not database.is_sqlite:
            _advance_sequences(target)
            target.exec_driver_sql("ANALYZE")


def _require_backup(path: Path, name: str) -> None:
    try:
        with closing(sqlite3.connect(path)) as file:
            file.execute("SELECT * FROM alembic_version, projects, users LIMIT 0")
            if (verdict := file.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
    except sqlite3.DatabaseError as error:
        raise InvalidInput(f"{name} is damaged, or no backup of Termloom ({error}).") from None


@contextmanager
def _scratch(folder: Path) -> Iterator[Database]:
    database = Database(Settings(data_dir=folder, database_url=None))
    try:
        database.migrate()
        yield database
    finally:
        database.engine.dispose()


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    with database.engine.connect() as connection:
        if database.is_sqlite:
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def _copy_tables(source: Connection, target: Connection) -> None:
    for table in Base.metadata.sorted_tables:
        at_once = 1 if table is FilePiece.__table__ else ROWS_AT_ONCE
        # In order, since a row may refer to an earlier one of its table.
        in_order = select(table).order_by(*table.primary_key)
        rows = source.execute(in_order.execution_options(yield_per=at_once))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])


def _advance_sequences(connection: Connection) -> None:
    for table in Base.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            connection.execute(select(func.setval(sequence, func.max(column))))
