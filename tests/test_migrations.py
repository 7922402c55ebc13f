from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from termloom.store import Base


def test_the_migrations_produce_the_declared_schema(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
