"""What each release stored opens whole today. `keep.py` made the files."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest

from termloom.accounts import credentials, users
from termloom.settings import Settings
from termloom.store import CredentialKind, Database, backups
from tests.releases.keep import PASSWORD, exported, rows
from tests.support.workshop import Workshop

RELEASES = sorted(facts.parent for facts in Path(__file__).parent.glob("*/facts.json"))

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def unpacked(release, name, folder):
    (folder / name).write_bytes(gzip.decompress((release / f"{name}.gz").read_bytes()))
    return folder / name


def assert_whole(database, release):
    facts = json.loads((release / "facts.json").read_text("utf-8"))
    with database.session() as session:
        assert rows(session).items() >= facts["rows"].items()
        shop = Workshop.reopened(database, session)
        for format, then in facts["exports"].items():
            tables = (
                csv.DictReader(io.StringIO(text), delimiter="\t") for text in (then, exported(shop, format))
            )
            # A later release may add columns.
            assert all(new.items() >= old.items() for old, new in zip(*tables, strict=True))
        assert credentials.holder(session, CredentialKind.TOKEN, facts["token"]) == shop.admin
        assert users.authenticate(session, "second", PASSWORD)
        assert shop.terms("source", "nause") == ["nausea"]
        assert shop.candidates("bronchitis", limit=1)[0].term.text == "bronchite"
        assert shop.train().error is None


def test_the_database_opens(release, tmp_path):
    unpacked(release, "termloom.db", tmp_path)
    database = Database(Settings(data_dir=tmp_path, database_url=None))
    database.migrate()
    assert_whole(database, release)
    database.engine.dispose()


@pytest.mark.on("sqlite", "postgres")
def test_the_backup_restores(release, database, tmp_path):
    backups.restore(database, unpacked(release, "backup", tmp_path))
    assert_whole(database, release)
