"""Bring a database's schema up to date: whole, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from termloom.errors import Conflict
from termloom.folders import MIGRATIONS
from termloom.store import requirements


def upgrade(engine: Engine, revision: str) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    with engine.connect() as connection:
        stored = MigrationContext.configure(connection).get_current_revision()
    if stored == scripts.get_current_head():
        return
    if stored not in {None, *(script.revision for script in scripts.walk_revisions())}:
        raise Conflict("This data comes from a newer release of Termloom. Install that release to open it.")
    with schema_change(engine) as connection:
        config.attributes["connection"] = connection
        is_postgres = connection.dialect.name == "postgresql"
        if is_postgres and not stored:
            requirements.prepare_new_postgres(connection)
        command.upgrade(config, revision)
        if is_postgres and stored:
            # Until it gets round to this itself, Postgres takes the tables just filled for very small.
            connection.exec_driver_sql("ANALYZE")


@contextmanager
def schema_change(engine: Engine) -> Iterator[Connection]:
    """One transaction. On SQLite, foreign keys are checked only at its end, and no deletion cascades."""
    if engine.dialect.name != "sqlite":
        with engine.begin() as connection:
            yield connection
        return
    with engine.connect() as connection:
        try:
            # A table is changed by dropping it for a copy, which would delete the rows that refer to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            # The driver itself starts no transaction for DDL.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            _require_no_orphans(connection)
            connection.commit()
        finally:
            # Closed for good, so that nobody else gets a connection without foreign keys.
            connection.invalidate()


def _require_no_orphans(connection: Connection) -> None:
    if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise Conflict(
            f"The database was left as it was, since it cannot be upgraded: row {orphan.rowid} of "
            f"“{orphan.table}” refers to a row of “{orphan.parent}” that is missing."
        )
