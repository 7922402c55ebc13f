from pkgutil import resolve_name

import pytest
from sqlalchemy import select, text, update

from termloom.lexicon import extraction
from termloom.store import ExtractionKind, Project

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


@pytest.fixture
def open_transactions_after(database, monkeypatch):
    """Watch a slow function. The list that is returned gets a count each time that it has run."""
    idle = text(
        "SELECT count(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND state = 'idle in transaction'"
    )

    def watch(shop, name):
        slow, counts = resolve_name(name), []

        def watched(*arguments, **options):
            result = slow(*arguments, **options)
            # The test's own session is not the job's.
            shop.session.commit()
            with database.session() as session:
                counts.append(session.scalar(idle))
            return result

        monkeypatch.setattr(name, watched)
        return counts

    return watch


@pytest.mark.parametrize(
    "step",
    [
        "termloom.imports.choices.read",
        "termloom.imports.corpus_importer._read_corpus",
        "termloom_models.corpora.extraction.extract_terms",
        "termloom_models.fit",
        "termloom.training.shortlists.lines",
    ],
)
def test_no_transaction_stays_open_while_a_job_computes(small, open_transactions_after, step):
    counts = open_transactions_after(small, step)
    small.load("seed", "source,target\nfever,fièvre\n")
    small.load("source-corpus", "Acute bronchitis brings a fever.\n" * 2)
    small.run(extraction.request(small.session, small.project, ExtractionKind.SOURCE))
    small.train()
    assert set(counts) == {0}
