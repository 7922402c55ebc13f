"""Alembic's entry point. `Database.migrate` passes a connection; the `alembic` command opens its own."""

from typing import Literal

from alembic import context
from sqlalchemy import Connection

from termloom.settings import Settings
from termloom.store import Base, Database
from termloom.store.search import is_declared
from termloom.store.tables.base import UtcTime
from termloom.store.upgrades import schema_change


def render_plain_types(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration must not import the application, which goes on changing."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, UtcTime) else False


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        render_item=render_plain_types,
        include_name=is_declared,
    )
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with schema_change(Database(Settings()).engine) as opened:
        migrate(opened)
