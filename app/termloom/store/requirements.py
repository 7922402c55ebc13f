"""What Termloom needs of a database, so that a lack is named at the start and not met during work."""

import sqlite3

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from termloom.errors import Unavailable
from termloom.store.files import FilePiece

# The first with RETURNING. It also has the trigram tokenizer.
OLDEST_SQLITE = (3, 35)
OLDEST_POSTGRES = 13


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found, needed = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
        raise Unavailable(
            f"This Python comes with SQLite {found}, and Termloom needs {needed} or later. "
            "Install Termloom with a newer Python, or use Postgres."
        )


def check_postgres(connection: Connection) -> None:
    version = int((connection.dialect.server_version_info or (0,))[0])
    if version < OLDEST_POSTGRES:
        raise Unavailable(
            f"The server runs Postgres {version}, and Termloom needs {OLDEST_POSTGRES} or later."
        )
    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise Unavailable(
            f"The database is encoded as {encoding}, and Termloom needs UTF8 to hold terms of any language. "
            "Create one with: CREATE DATABASE termloom ENCODING 'UTF8' TEMPLATE template0"
        )


def prepare_new_postgres(connection: Connection) -> None:
    """Within the transaction that creates the tables."""
    _require_free_schema(connection)
    try:
        connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS pg_trgm")
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise Unavailable(
            f"Search needs the Postgres extension pg_trgm, which could not be created ({cause}). Have the "
            "server's administrator run “CREATE EXTENSION pg_trgm” in this database. On Azure, first add it "
            "to the server parameter azure.extensions."
        ) from error
    # The extension may have been created before, in a schema that is not searched.
    connection.exec_driver_sql(
        "SELECT set_config('search_path', current_setting('search_path') || ', ' "
        "|| extnamespace::regnamespace::text, true) FROM pg_extension WHERE extname = 'pg_trgm'"
    )


def _require_free_schema(connection: Connection) -> None:
    """Two installations in one database would share their locks and their job queue."""
    holder = text("SELECT schemaname FROM pg_tables WHERE tablename = :name")
    if schema := connection.scalar(holder, {"name": FilePiece.__tablename__}):
        raise Unavailable(
            f"This database holds Termloom's data in the schema “{schema}”, which its search_path leaves "
            "out. Change search_path in TERMLOOM_DATABASE_URL, or give a second installation a database."
        )
    if connection.scalar(text("SELECT current_schema()")) is None:
        raise Unavailable(
            "No schema in the database's search_path exists. Create it first, with CREATE SCHEMA."
        )
