import socket

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from termloom.errors import Conflict, Unavailable
from termloom.settings import Settings
from termloom.store import Base, Database
from termloom.store.search import is_declared

pytestmark = pytest.mark.on("sqlite", "postgres")


def test_the_migrations_produce_the_declared_schema(database):
    with database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert compare_metadata(context, Base.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(database):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(Conflict, match="newer release"):
        database.migrate()


def test_an_unreachable_database_is_named_without_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgres://someone:secret@127.0.0.1:{closed.getsockname()[1]}/terms"
        with pytest.raises(Unavailable, match="terms cannot be opened") as raised:
            Database(Settings(database_url=url)).migrate()
    assert "secret" not in str(raised.value)
