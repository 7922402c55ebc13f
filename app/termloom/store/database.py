"""Connections and migrations, on SQLite or Postgres."""

import json
import time
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import URL, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.orm import sessionmaker

from termloom.errors import InvalidInput, Unavailable
from termloom.settings import Settings
from termloom.store import locks, postgres, private_files, requirements
from termloom.store.sqlite import take_turns
from termloom.store.visibility import hide_pending_rows

MAX_CONNECTIONS = 25

_DRIVERS = {"sqlite": "sqlite", "postgres": "postgresql+psycopg", "postgresql": "postgresql+psycopg"}
_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "cache_size = -32000",
)


class Database:
    """Sessions read what is committed, on any database. A writer that must not race locks its project."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.url = _url_of(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            self.url,
            # A new connection must prepare each statement anew, so a busy process keeps those it has.
            pool_size=MAX_CONNECTIONS,
            pool_use_lifo=True,
            max_overflow=0,
            pool_pre_ping=not self.is_sqlite,
            connect_args={} if self.is_sqlite else {"connect_timeout": 10, "client_encoding": "utf8"},
            # Errors are logged, and parameters may be secrets or people's texts.
            hide_parameters=True,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
            take_turns(self.engine)
        else:
            event.listen(self.engine, "connect", postgres.configure)
            postgres.keep_prepared_statements(self.engine)
        self.session = sessionmaker(self.engine, expire_on_commit=False)
        event.listen(self.session, "do_orm_execute", hide_pending_rows)

    @property
    def file(self) -> Path:
        """On SQLite."""
        return Path(self.url.database or "")

    def migrate(self, revision: str = "head") -> None:
        """Processes that start together take turns."""
        try:
            self._prepare()
            while not self._try_to_migrate(revision):
                time.sleep(0.1)
        except (DatabaseError, OSError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise Unavailable(f"The database {self.url.set(query={})} cannot be opened: {cause}") from error

    def try_lock(self, name: str, *, shared: bool = False) -> AbstractContextManager[locks.Check | None]:
        """Yields None unless this process got the lock. On SQLite, no lock is shared."""
        if self.is_sqlite:
            return locks.try_file_lock(self.file, name)
        return locks.try_advisory_lock(self.engine, name, shared)

    def _prepare(self) -> None:
        if self.is_sqlite:
            requirements.check_sqlite()
            private_files.protect(self.file)
        else:
            with self.engine.connect() as connection:
                requirements.check_postgres(connection)

    def _try_to_migrate(self, revision: str) -> bool:
        # Alembic is slow to import, and a worker never needs it.
        from termloom.store import upgrades

        with self.try_lock("migration") as alone:
            if alone:
                upgrades.upgrade(self.engine, revision)
        return bool(alone)


def is_outage(error: BaseException) -> bool:
    """Whether the database server went away, so that the same work may succeed once it is back."""
    lost_connection = getattr(error, "connection_invalidated", False)
    return isinstance(error, OperationalError) and (lost_connection or error.statement is None)


def is_deadlock(error: OperationalError) -> bool:
    return getattr(error.orig, "sqlstate", None) == "40P01"


def _url_of(settings: Settings) -> URL:
    if settings.database_url is None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(settings.data_dir.resolve() / "termloom.db"))
    try:
        url = make_url(settings.database_url)
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise InvalidInput(
            "TERMLOOM_DATABASE_URL must look like postgresql://user:password@host/name or sqlite:///file.db."
        ) from None


def _configure_sqlite(connection: SqliteConnection, _record: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
