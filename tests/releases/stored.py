"""The kept releases' data, in each form that a user may have it in."""

import json
import sqlite3
import tarfile
from pathlib import Path

from sqlalchemy import MetaData, create_engine, func, insert, select

from termloom.settings import Settings
from termloom.store import Database

RELEASES = sorted(facts.parent for facts in Path(__file__).parent.glob("*/facts.json"))


def facts_in(release):
    return json.loads((release / "facts.json").read_text("utf-8"))


def unpacked(release, folder):
    """Leaves `termloom.db` and `backup` in the folder."""
    folder.mkdir()
    with tarfile.open(release / "stored.tar.xz") as archive:
        for name in "termloom.db", "backup":
            (folder / name).write_bytes(archive.extractfile(f"./{name}").read())
    return folder


def as_released(release, folder, postgres=None):
    """Settings for the release's database, not yet upgraded: the SQLite file, or its rows in Postgres."""
    settings = Settings(data_dir=unpacked(release, folder), database_url=postgres and postgres.new_database())
    if postgres:
        _copy(folder / "termloom.db", database := Database(settings))
        database.engine.dispose()
    return settings


def _copy(file, database):
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(file))
    with engine.connect() as source:
        database.migrate(source.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one())
        with database.engine.begin() as target:
            (schema := MetaData()).reflect(target, only=lambda name, _: name != "alembic_version")
            for table in schema.sorted_tables:
                for column in table.c:
                    column.type = column.type.as_generic()
                    # Or an empty JSON column would come to hold JSON's null.
                    column.type.none_as_null = column.nullable
                if rows := source.execute(select(table).order_by(*table.primary_key)).mappings().all():
                    target.execute(insert(table), rows)
                if (id := table.autoincrement_column) is not None:
                    sequence = func.pg_get_serial_sequence(table.name, id.name)
                    target.execute(select(func.setval(sequence, func.max(id))))
    engine.dispose()
