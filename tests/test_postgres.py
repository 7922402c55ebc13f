import pytest
from sqlalchemy import select, text, update

from termloom.store import Project

pytestmark = pytest.mark.on("postgres")

RENAME = update(Project).values(name="x")


def test_a_statement_stays_prepared_from_one_reading_session_to_the_next(database):
    for _ in range(10):
        with database.session() as session:
            session.execute(select(Project.slug))
    with database.session() as session:
        prepared = session.scalars(text("SELECT statement FROM pg_prepared_statements")).all()
    assert any("projects.slug" in statement for statement in prepared)


@pytest.mark.parametrize("write", [RENAME, select(RENAME.returning(Project.id).cte())])
def test_an_uncommitted_write_is_rolled_back(shop, database, write):
    with database.session() as session:
        session.execute(write)
        assert session.scalar(select(Project.name)) == "x"
    assert shop.session.scalar(select(Project.name)) == "med"
