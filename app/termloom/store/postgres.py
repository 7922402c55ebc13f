"""What Postgres needs from us to stay fast: options, prepared statements, statistics and short reads."""

from contextlib import suppress

from sqlalchemy import Connection, Engine, event, text
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.orm import Session

from termloom.store.tables.base import Base

_SETTINGS = {
    # So that the server frees a worker's locks within a minute if its machine vanishes.
    "tcp_keepalives_idle": "20",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    # Compiling a query to machine code, or starting helpers for it, takes longer than ours run.
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    # The default suits a spinning disk, and has Postgres sort a whole lexicon rather than read an index.
    "random_page_cost": "1.1",
    # Enough to hash the ids of the largest lexicon. With less, it would scan them once for each row.
    "work_mem": "16MB",
    "hash_mem_multiplier": "16",
}
_SET_UNLESS_GIVEN = (
    "SELECT set_config(name, wanted, false) FROM unnest(%s::text[], %s::text[]) AS ours (name, wanted) "
    "JOIN pg_settings USING (name) WHERE source <> 'client'"
)


def configure(connection: DBAPIConnection, _record: object) -> None:
    """By a statement, since a pooler refuses options at start-up. What the URL's own options set stays."""
    connection.cursor().execute(_SET_UNLESS_GIVEN, (list(_SETTINGS), list(_SETTINGS.values())))
    connection.commit()


def keep_prepared_statements(engine: Engine) -> None:
    """psycopg forgets them at each rollback. So a transaction that has only read ends with a commit."""

    @event.listens_for(engine, "begin")
    def start_clean(conn: Connection) -> None:
        conn.info["only_read"] = True

    @event.listens_for(engine, "before_cursor_execute", named=True)
    def note_writing(conn: Connection, statement: str, **_: object) -> None:
        if not statement.startswith("SELECT"):
            conn.info["only_read"] = False

    @event.listens_for(engine, "rollback")
    def commit_first(conn: Connection) -> None:
        if not conn.invalidated and conn.info.pop("only_read", False):
            # If the connection is broken, the rollback that follows reports it.
            with suppress(engine.dialect.loaded_dbapi.Error):
                conn.connection.commit()


def refresh_statistics(connection: Connection, *tables: type[Base]) -> None:
    """After writing many rows. Until it gets round to this itself, Postgres takes them for very few."""
    if connection.dialect.name == "postgresql":
        names = ", ".join(table.__tablename__ for table in tables)
        connection.execute(text(f"ANALYZE (SKIP_LOCKED) {names}"))


def stop_reading(session: Session) -> None:
    """Before a long computation.

    While a transaction is open, even one that has only read, Postgres keeps every row version that others
    replace. Each decision leaves some, and would have to step over those of all the decisions before it.
    """
    session.commit()
