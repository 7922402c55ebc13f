"""An upgrade that does not reach its end leaves the database as the old release had it."""

import shutil
import subprocess
import sys

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import event, inspect, update
from sqlalchemy.exc import PendingRollbackError

from termloom.errors import Conflict
from termloom.folders import MIGRATIONS
from termloom.store import User, upgrades
from tests.releases.stored import RELEASES, as_released

SQLITE_SCHEMA = "SELECT sql FROM sqlite_master"
POSTGRES_SCHEMA = """
SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable) FROM information_schema.columns
UNION SELECT indexdef FROM pg_indexes UNION SELECT pg_get_constraintdef(oid) FROM pg_constraint
"""

ONE_MORE_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", {head!r}

def upgrade():
    {body}
"""
REBUILD_PROJECTS = """with op.batch_alter_table("projects") as table:
        table.alter_column("slug", nullable=True)
    op.drop_table("failed_logins")"""

DIE_BEFORE_THE_COMMIT = """
import os, sys
from sqlalchemy import event
from termloom.settings import Settings
from termloom.store import Database, upgrades

upgrades.MIGRATIONS, data_dir, url = sys.argv[1:]
database = Database(Settings(data_dir=data_dir, database_url=url or None))

@event.listens_for(database.engine, "after_cursor_execute", named=True)
def die(conn, statement, **_):
    if database.is_sqlite:
        # With so little memory, the unfinished work reaches the disk, as a large database's would.
        conn.connection.execute("PRAGMA cache_size = 1")
    if statement.startswith("UPDATE alembic_version SET version_num='next'"):
        os._exit(9)

database.migrate()
"""


@pytest.fixture
def settings(backend, request, tmp_path):
    postgres = request.getfixturevalue("postgres") if backend == "postgres" else None
    return as_released(RELEASES[0], tmp_path / "released", postgres)


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """After all the real ones."""

    def add(body):
        folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
        script = ONE_MORE_MIGRATION.format(head=ScriptDirectory(folder).get_current_head(), body=body)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(upgrades, "MIGRATIONS", folder)
        return folder

    return add


def everything(database):
    """Each table's rows, and the definitions of all tables and indexes."""
    with database.engine.connect() as connection:
        queries = {name: f"SELECT * FROM {name}" for name in inspect(connection).get_table_names()}
        queries["schema"] = SQLITE_SCHEMA if database.is_sqlite else POSTGRES_SCHEMA
        return {name: sorted(map(repr, connection.exec_driver_sql(sql))) for name, sql in queries.items()}


@pytest.mark.on("sqlite", "postgres")
def test_an_upgrade_that_is_stopped_or_killed_changes_nothing(database, settings, add_migration):
    migrations, before = add_migration(REBUILD_PROJECTS), everything(database)
    for fatal in "DROP TABLE", "UPDATE alembic_version":

        def press_ctrl_c(statement, fatal=fatal, **_):
            if statement.strip().startswith(fatal):
                raise KeyboardInterrupt

        event.listen(database.engine, "after_cursor_execute", press_ctrl_c, named=True)
        # Alembic tries to tidy up after a rebuild that fails, and finds the transaction gone.
        with pytest.raises((KeyboardInterrupt, PendingRollbackError)):
            database.migrate()
        event.remove(database.engine, "after_cursor_execute", press_ctrl_c)
        assert everything(database) == before

    database.engine.dispose()
    arguments = migrations, settings.data_dir, settings.database_url or ""
    assert subprocess.run([sys.executable, "-c", DIE_BEFORE_THE_COMMIT, *arguments]).returncode == 9
    assert everything(database) == before

    database.migrate()
    after = everything(database)
    assert after["alembic_version"] == ["('next',)"]
    assert after["memberships"] == before["memberships"]


@pytest.mark.on("sqlite")
def test_an_upgrade_that_would_leave_orphans_is_refused(database, add_migration):
    add_migration("""op.execute("DELETE FROM users WHERE name = 'viewer'")""")
    before = everything(database)
    with pytest.raises(Conflict, match="“memberships” refers to a row of “users” that is missing"):
        database.migrate()
    assert everything(database) == before
    with database.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


@pytest.mark.on("sqlite")
def test_after_an_upgrade_the_next_writer_has_its_turn(database):
    database.migrate()
    with database.engine.begin() as connection:
        connection.execute(update(User).values(active=True))
        assert connection.info["has_turn"]
