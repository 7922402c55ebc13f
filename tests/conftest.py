import os
import shutil
from datetime import timedelta
from pathlib import Path

import hypothesis
import pytest
from sqlalchemy import func, select

from termloom.gc_tuning import collect_less
from termloom.settings import Settings
from termloom.store import Database, Job, now
from termloom.training.serving import Suggester
from termloom.web.app import create_app
from tests.support.drafting import partly_translated
from tests.support.in_process import doing_jobs
from tests.support.installation import Installation
from tests.support.learning import trained_on_invented
from tests.support.ports import reserved_port
from tests.support.postgres import Postgres
from tests.support.workshop import Workshop

SLOW_FIXTURES = {"browser", "drafting", "installation", "postgres"}
# Most of their tests train on whole lexicons, start processes or send requests by the hundred.
SLOW_FILES = {
    "bulk/test_bulk.py",
    "candidates/test_drafts.py",
    "engines/test_fetching.py",
    "engines/test_judging.py",
    "engines/test_what_is_sent.py",
    "models/test_abbreviations.py",
    "models/test_align.py",
    "models/test_bollegala.py",
    "models/test_context.py",
    "models/test_default_method.py",
    "models/test_doubts.py",
    "models/test_drafting.py",
    "models/test_evaluation.py",
    "models/test_memories.py",
    "models/test_other_languages.py",
    "models/test_search.py",
    "models/test_updates.py",
    "models/test_word_spaces.py",
    "releases/test_interrupted_upgrades.py",
    "releases/test_releases_open.py",
    "test_commands.py",
    "test_jobs.py",
    "test_sample_data.py",
    "training/test_comparison.py",
    "training/test_runs.py",
    "training/test_updates.py",
    "web/test_believable_scores.py",
    "web/test_bulk.py",
    "web/test_every_route.py",
    "web/test_generated_requests.py",
    "web/test_health.py",
    "web/test_single_sign_on.py",
    "web/test_text_stays_text.py",
    "web/test_writing.py",
}


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="use Postgres where a test would use SQLite")


def pytest_configure():
    # A worker lowers its priority, and would starve beside the other test processes unless they do too.
    if hasattr(os, "nice"):
        os.nice(19)
    # Each core has a test process, so the threads of BLAS and OpenMP would only spin, waiting for each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    collect_less()
    # A busy machine must not fail a property.
    hypothesis.settings.register_profile(
        "untimed", deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
    )
    hypothesis.settings.load_profile("untimed")


def pytest_generate_tests(metafunc):
    if (mark := metafunc.definition.get_closest_marker("on")) and "settings" in metafunc.fixturenames:
        metafunc.parametrize("backend", mark.args)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow by its file or by what it uses. Any other slow test is marked by hand."""
    for item in items:
        on_postgres = hasattr(item, "callspec") and item.callspec.params.get("backend") == "postgres"
        in_slow_file = item.path.relative_to(Path(__file__).parent).as_posix() in SLOW_FILES
        if on_postgres or in_slow_file or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


def ready_made(request):
    """The fixture that has the test start on a copy of a trained project, if there is one."""
    return next((name for name in ("drafting", "learning") if name in request.fixturenames), None)


def migrated(settings):
    database = Database(settings)
    database.migrate()
    database.engine.dispose()
    return settings


@pytest.fixture(scope="session")
def migrated_folder(tmp_path_factory):
    return migrated(Settings(data_dir=tmp_path_factory.mktemp("migrated"), database_url=None)).data_dir


@pytest.fixture(scope="session")
def postgres():
    with reserved_port() as port:
        server = Postgres(port)
        yield server
        server.remove()


@pytest.fixture(scope="session")
def migrated_url(postgres):
    return migrated(Settings(database_url=postgres.new_database())).database_url


@pytest.fixture
def backend(request):
    return "postgres" if request.config.getoption("postgres") else "sqlite"


@pytest.fixture
def settings(backend, migrated_folder, tmp_path, request):
    if backend == "postgres":
        url = request.getfixturevalue("postgres").new_database(like=request.getfixturevalue("migrated_url"))
        return Settings(data_dir=tmp_path / "data", database_url=url)
    folder = request.getfixturevalue(f"{ready_made(request) or 'migrated'}_folder")
    return Settings(data_dir=shutil.copytree(folder, tmp_path / "data"), database_url=None)


@pytest.fixture
def database(settings):
    database = Database(settings)
    yield database
    database.engine.dispose()


@pytest.fixture
def session(database):
    with database.session() as session:
        yield session


@pytest.fixture
def shop(database, session, backend, request):
    """An empty English–French project, with an admin and an annotator."""
    if not ready_made(request) or backend != "sqlite":
        return Workshop(database, session)
    # When a run is due depends on the age of the last, which an earlier test may have made long ago.
    age = now() - session.scalar(select(func.max(Job.finished_at)))
    for job in session.scalars(select(Job).where(Job.finished_at.is_not(None))):
        job.started_at, job.finished_at = job.started_at + age, job.finished_at + age
    session.commit()
    return Workshop.reopened(database, session)


@pytest.fixture
def small(shop):
    """The same with a few terms in it, and no model."""
    shop.load("source", "id\tterm\nS1\tfever\nS2\tcough\nS3\tcold\nS4\tcold\nS5\tacute bronchitis\n")
    shop.load("target", "fièvre\ntoux\nrhume\nfroid\nbronchite aiguë\nbronchiolite aiguë\npyrexie\n")
    return shop


def folder_with(fill, migrated_folder, tmp_path_factory):
    folder = shutil.copytree(migrated_folder, tmp_path_factory.mktemp("ready") / "data")
    database = Database(Settings(data_dir=folder, database_url=None))
    with database.session() as session:
        fill(Workshop(database, session))
    database.engine.dispose()
    return folder


@pytest.fixture(scope="session")
def drafting_folder(migrated_folder, tmp_path_factory):
    return folder_with(partly_translated, migrated_folder, tmp_path_factory)


@pytest.fixture(scope="session")
def learning_folder(migrated_folder, tmp_path_factory):
    return folder_with(trained_on_invented, migrated_folder, tmp_path_factory)


@pytest.fixture
def learning(backend, shop):
    """The project, with a model that can be updated. On SQLite it is a ready-made copy."""
    return trained_on_invented(shop) if backend == "postgres" else shop


@pytest.fixture
def drafting(backend, shop):
    """The project, trained on some pairs and with no target lexicon. On SQLite it is a ready-made copy."""
    return partly_translated(shop) if backend == "postgres" else shop


@pytest.fixture
def installation(settings, tmp_path):
    installation = Installation(settings, tmp_path)
    yield installation
    installation.stop()


@pytest.fixture
def worker(database):
    """In place of a real one, for a test that only needs its jobs done."""
    with doing_jobs(database):
        yield


@pytest.fixture(scope="session")
def shared_app(migrated_folder):
    """Building the routes takes longer than most tests do, so it happens once."""
    settings = Settings(data_dir=migrated_folder, database_url=None, max_upload_mb=2)
    return create_app(settings, Database(settings))


@pytest.fixture
def app(shared_app, settings, database):
    state = shared_app.state
    state.settings = state.settings.model_copy(update={"data_dir": settings.data_dir})
    state.database, state.suggester = database, Suggester()
    # Otherwise the age of the shared app would decide whether pages warn of a missing worker.
    state.started_at = now() + timedelta(days=1)
    return shared_app
