"""Keep a small database and backup of this release, for later releases to open.

Run `python -m tests.releases.keep` for each release that changes what is stored, and never change its files.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from termloom import projects
from termloom.accounts import credentials
from termloom.exports import exporting
from termloom.lexicon import comments, editing
from termloom.settings import Settings
from termloom.store import Base, CredentialKind, Database, backups
from tests.support.workshop import Workshop

PASSWORD = "long enough"


def work(shop):
    by_admin = shop.session, shop.project, shop.admin
    shop.load(
        "source", "id\tterm\tdefinition\nS1\tfever\tHeat.\nS2\tcough\nS3\tcold\nS4\tbronchitis\nS5\tnausae\n"
    )
    shop.load("target", "fièvre\ntoux\nrhume\nfroid\nbronchite\nbronchiolite\npyrexie\nnausée\n")
    shop.load("seed", "source\ttarget\ncough\ttoux\n")
    shop.load("source-corpus", "A dry cough and a fever.", "notes.txt")
    shop.train()
    shop.decide("fever", "synonym", "pyrexie")
    shop.decide("fever", "accept", "fièvre")
    shop.undo(shop.decide("bronchitis", "accept", "bronchiolite"))
    editing.correct(*by_admin, shop.concept("nausae").terms[0], "nausea")
    comments.add(*by_admin, shop.concept("cold"), "The illness, 風邪.")
    projects.change(shop.session, shop.project, projects.Changes(blind_percent=100))
    shop.decide("cold", "accept", "rhume", by=shop.annotator)
    shop.decide("cold", "accept", "froid", by=shop.member("second", password=PASSWORD))


def exported(shop, format):
    return b"".join(exporting.export(shop.session, shop.project, format).content).decode()


def rows(session):
    count = select(func.count())
    return {table.name: session.scalar(count.select_from(table)) for table in Base.metadata.sorted_tables}


def keep(folder, scratch):
    database = Database(Settings(data_dir=scratch, database_url=None))
    database.migrate()
    with database.session() as session:
        work(shop := Workshop(database, session))
        facts = {
            "token": credentials.issue(session, CredentialKind.TOKEN, shop.admin),
            "exports": {format: exported(shop, format) for format in ("tsv", "decisions")},
            "rows": rows(session),
        }
    backups.back_up(database, scratch / "backup")
    database.engine.dispose()
    with closing(sqlite3.connect(scratch / "termloom.db")) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    folder.mkdir()
    for name in "termloom.db", "backup":
        (folder / f"{name}.gz").write_bytes(gzip.compress((scratch / name).read_bytes()))
    (folder / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        keep(Path(__file__).with_name(version("termloom")), Path(scratch))
