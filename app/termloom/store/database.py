"""Connections, migrations and locks between processes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from filelock import FileLock, Timeout
from sqlalchemy import URL, create_engine, event, make_url
from sqlalchemy.orm import sessionmaker

from termloom.folders import MIGRATIONS
from termloom.settings import Settings
from termloom.store.turns import take_turns
from termloom.store.visibility import hide_pending_rows


class Database:
    """Sessions read what is committed, on any database. A writer that must not race locks its project."""

    def __init__(self, settings: Settings) -> None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        default = URL.create("sqlite", database=str(settings.data_dir.resolve() / "termloom.db"))
        self.url = make_url(settings.database_url or default)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._lock_stem = Path(self.url.database or "") if self.is_sqlite else settings.data_dir / "termloom"
        self.engine = create_engine(
            self.url,
            pool_size=10,
            # A request keeps its connection while it waits for a thread, so a cap could deadlock.
            max_overflow=-1,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
            take_turns(self.engine)
        self.session = sessionmaker(self.engine, expire_on_commit=False)
        event.listen(self.session, "do_orm_execute", hide_pending_rows)

    def migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        with FileLock(f"{self._lock_stem}.migration.lock"), self.engine.begin() as connection:
            if self.is_sqlite:
                # The driver starts no transaction for DDL, and a migration must apply whole or not at all.
                connection.exec_driver_sql("BEGIN")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")

    @contextmanager
    def try_lock(self, name: str) -> Iterator[bool]:
        """Yield whether this process got the lock. It is freed when its holder dies."""
        lock = FileLock(f"{self._lock_stem}.{name}.lock")
        with suppress(Timeout):
            lock.acquire(blocking=False)
        try:
            yield lock.is_locked
        finally:
            lock.release()


def _configure_sqlite(connection: SqliteConnection, _record: object) -> None:
    for pragma in "busy_timeout = 30000", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON":
        connection.execute(f"PRAGMA {pragma}")
