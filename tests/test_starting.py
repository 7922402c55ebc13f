"""What a start finds: databases of every kind, folders that exist, and limits set by the system."""

import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psycopg
import pytest
import xlsxwriter
from sqlalchemy import text

from termloom.accounts import credentials
from termloom.errors import Unavailable
from termloom.settings import Settings
from termloom.store import CredentialKind, Database
from termloom.store.database import MAX_CONNECTIONS
from tests.support.installation import eventually


def ask(url, *statements):
    """The answers of a database that Termloom has started on."""
    database = Database(Settings(database_url=url))
    try:
        database.migrate()
        with database.session() as session:
            return [session.scalar(text(statement)) for statement in statements]
    finally:
        database.engine.dispose()


def prepared(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)
    return url


def open_to_others(folder):
    return [path.name for path in folder.iterdir() if stat.S_IMODE(path.stat().st_mode) & 0o077]


@pytest.mark.on("sqlite")
def test_a_new_database_and_its_side_files_are_private_in_a_folder_that_is_not(installation, tmp_path):
    (folder := tmp_path / "shared").mkdir(mode=0o755)
    installation.environment["TERMLOOM_DATA_DIR"] = str(folder)
    usual = os.umask(0o022)
    try:
        installation.serve()
    finally:
        os.umask(usual)
    eventually(
        lambda: (folder / "termloom.db.jobs").exists() and (folder / "termloom.db.jobs").stat().st_size
    )
    assert (folder / "termloom.db-wal").exists()
    assert open_to_others(folder) == []


@pytest.mark.on("sqlite")
def test_an_existing_database_is_made_private_and_its_neighbours_are_left_alone(shop, database):
    folder = database.file.parent
    for name in "termloom.db.jobs", "termloom.db.notes":
        (folder / name).touch()
    for path in folder.iterdir():
        path.chmod(0o644)
    database.migrate()
    assert open_to_others(folder) == ["termloom.db.notes"]


@pytest.mark.on("sqlite")
def test_an_old_sqlite_is_named(database, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(Unavailable, match=r"SQLite 3\.34\.1, and Termloom needs 3\.35"):
        database.migrate()


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_named(postgres, encoding):
    with pytest.raises(Unavailable, match=f"encoded as {encoding}"):
        ask(postgres.new_database(encoding=encoding))


def test_an_extension_that_may_not_be_created_is_named_and_an_administrators_will_do(postgres):
    url = prepared(
        postgres.new_database(), "CREATE ROLE modest LOGIN", "GRANT ALL ON SCHEMA public TO modest"
    )
    modest = url.replace("tests@", "modest@")
    with pytest.raises(Unavailable, match="CREATE EXTENSION pg_trgm"):
        ask(modest)
    prepared(url, "CREATE SCHEMA extras", "GRANT USAGE ON SCHEMA extras TO modest")
    prepared(url, "CREATE EXTENSION pg_trgm SCHEMA extras")
    assert ask(modest, "SELECT count(*) FROM terms") == [0]


def test_the_options_in_the_url_count(postgres):
    url = postgres.new_database()
    own = f"{url}?options=-csearch_path%3Dterms%20-cwork_mem%3D5MB"
    with pytest.raises(Unavailable, match="CREATE SCHEMA"):
        ask(own)
    prepared(url, "CREATE SCHEMA terms")
    assert ask(own, "SELECT count(*) FROM terms.projects", "SHOW work_mem", "SHOW jit") == [0, "5MB", "off"]
    with pytest.raises(Unavailable, match="holds Termloom's data in the schema “terms”"):
        ask(url)


def test_it_starts_behind_a_pooler(postgres, migrated_url):
    with postgres.pooled(postgres.new_database(like=migrated_url)) as url:
        assert ask(url, "SHOW jit") == ["off"]


@pytest.mark.on("postgres")
def test_a_crowd_waits_its_turn_for_a_connection(small, installation):
    token = credentials.issue(small.session, CredentialKind.TOKEN, small.admin)
    url = installation.serve(command="web")
    count = text("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
    # The lock makes every request last until the whole crowd has come.
    small.session.execute(text("LOCK TABLE projects"))
    headers, limits = {"Authorization": f"Bearer {token}"}, httpx2.Limits(max_connections=None)
    with (
        httpx2.Client(headers=headers, limits=limits, timeout=120) as client,
        ThreadPoolExecutor(130) as pool,
    ):
        answers = [pool.submit(client.get, f"{url}/api/v1/projects/med/terms") for _ in range(130)]
        eventually(
            lambda: small.session.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted")) >= 20
        )
        assert client.get(f"{url}/healthz").status_code == 200
        small.session.commit()
        assert {answer.result().status_code for answer in answers} == {200}
    assert small.session.scalar(count) <= MAX_CONNECTIONS + small.database.engine.pool.checkedin() + 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The limits apply on Linux.")
def test_a_workbook_is_read_under_the_systems_lower_limits(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "terms.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["fever", "fièvre"])
    program = (
        "import resource, sys, pathlib; from termloom.formats.table import workbook\n"
        "for kind, limit in (resource.RLIMIT_AS, 1500 * 2**20), (resource.RLIMIT_CPU, 100):\n"
        "    resource.setrlimit(kind, (limit, limit))\n"
        "from termloom.process_limits import confine\n"
        "print(*workbook.batches(pathlib.Path(sys.argv[1]), None, None))\n"
        "confine(2**31, 600)\n"
        "print(resource.getrlimit(resource.RLIMIT_CPU))"
    )
    done = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)
    assert "fever" in done.stdout, done.stderr
    # Root may raise a limit, so only this shows that nothing tried to.
    assert done.stdout.endswith("(100, 100)\n")
