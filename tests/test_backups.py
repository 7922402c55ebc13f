import pytest
from sqlalchemy import select

from termloom.errors import Conflict, InvalidInput
from termloom.settings import Settings
from termloom.store import Base, Database, backups
from tests.conftest import migrated
from tests.support.workshop import Workshop

pytestmark = pytest.mark.on("sqlite", "postgres")


def contents(database):
    with database.engine.connect() as connection:
        tables = Base.metadata.sorted_tables
        return {t.name: connection.execute(select(t).order_by(*t.primary_key)).all() for t in tables}


@pytest.fixture
def other_kind(backend, postgres, tmp_path):
    url = postgres.new_database() if backend == "sqlite" else None
    database = Database(migrated(Settings(data_dir=tmp_path / "other", database_url=url)))
    yield database
    database.engine.dispose()


def test_a_backup_moves_everything_to_the_other_kind_of_database(small, other_kind, tmp_path):
    small.decide("fever", "accept", "fièvre")
    small.train()
    backups.back_up(small.database, tmp_path / "backup")
    backups.restore(other_kind, tmp_path / "backup")
    assert contents(other_kind) == contents(small.database)

    with other_kind.session() as session:
        moved = Workshop.reopened(other_kind, session)
        moved.decide("cough", "accept", "toux")
        moved.load("source", "bronchiolitis\n")
        assert moved.candidates("bronchiolitis")[0].text == "bronchiolite aiguë"
    with pytest.raises(Conflict, match="in use"):
        backups.restore(other_kind, tmp_path / "backup")


def test_a_backup_is_of_one_moment(small, other_kind, tmp_path, monkeypatch):
    before, insert = contents(small.database), backups.insert

    def insert_while_people_work(table):
        if table.name == "concepts":
            small.decide("fever", "accept", "état fébrile")
        return insert(table)

    with monkeypatch.context() as patch:
        patch.setattr(backups, "insert", insert_while_people_work)
        backups.back_up(small.database, tmp_path / "backup")
    backups.restore(other_kind, tmp_path / "backup")
    for table in "terms", "changes", "pairs":
        assert contents(other_kind)[table] == before[table] != contents(small.database)[table]


def test_a_damaged_backup_restores_nothing(small, other_kind, tmp_path):
    backups.back_up(small.database, file := tmp_path / "backup")
    for content in file.read_bytes()[:-10_000], b"fever\n", b"":
        file.write_bytes(content)
        with pytest.raises(InvalidInput, match="damaged, or no backup"):
            backups.restore(other_kind, file)
    assert not any(contents(other_kind).values())
