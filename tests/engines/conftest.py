import pytest
from sqlalchemy import select, update

from termloom.candidates.providers import engines, standing, switches
from termloom.settings import Settings
from termloom.store import EngineUse, Job, JobKind, now
from termloom.training import engine_schedule
from tests.support.engines import CHAT_KEY, DEEPL_KEY, ChatStandIn, DeepLStandIn
from tests.web.conftest import client, client_of  # noqa: F401


@pytest.fixture
def chat():
    with ChatStandIn() as server:
        yield server


@pytest.fixture
def deepl():
    with DeepLStandIn() as server:
        yield server


@pytest.fixture
def variables(chat, deepl):
    return {
        "chat_url": f"{chat.url}/v1",
        "chat_key": CHAT_KEY,
        "chat_model": "small",
        "deepl_url": deepl.url,
        "deepl_key": DEEPL_KEY,
    }


@pytest.fixture
def settings(settings, variables):
    return Settings(data_dir=settings.data_dir, database_url=settings.database_url, **variables)


@pytest.fixture
def app(app, settings):
    shared, app.state.settings = app.state.settings, settings
    yield app
    app.state.settings = shared


class Switchboard:
    """What a manager, a site admin and the worker do about engines."""

    def __init__(self, shop):
        self.shop, self.session, self.project = shop, shop.session, shop.project

    def engine(self, name):
        return engines.named(self.shop.database.settings, name)

    def configure(self, **changes):
        self.shop.database.settings = Settings(**dict(self.shop.database.settings) | changes)

    def on(self, name, budget=100_000):
        switches.switch_on(self.session, self.project, self.engine(name), budget, self.engine(name).address)

    def off(self, name):
        switches.switch_off(self.session, self.project, self.engine(name))

    def retry(self, name):
        switches.try_again(self.session, self.project, self.engine(name))

    def work(self, kind=JobKind.FETCH):
        """Until no job of this kind is due. Returns how many ran."""
        for count in range(20):
            engine_schedule.request_all_due(self.session)
            job = self.session.scalar(select(Job).filter_by(kind=kind, finished_at=None))
            if job is None:
                return count
            assert self.shop.run(job).error is None
        raise AssertionError("The jobs never end.")

    def work_after_the_pause(self):
        self.session.execute(update(EngineUse).values(resume_at=now()))
        self.session.commit()
        return self.work()

    def standing(self, name):
        self.session.expire_all()
        return standing.EngineStanding.of(self.session, self.project, self.engine(name))

    def replies(self):
        return {
            each.term: each.problem or each.text
            for each in self.session.scalars(standing.replies(self.project))
        }


@pytest.fixture
def empty_board(shop):
    return Switchboard(shop)


@pytest.fixture
def board(shop):
    """Three open terms, and two translated ones."""
    shop.load(
        "source",
        "id\tterm\tdefinition\nS1\tacute cough\tA cough of under three weeks.\nS2\trash\t\nS3\theadache\t\n"
        "S4\tchronic cough\t\nS5\tfever\t\n",
    )
    shop.load("seed", "source\ttarget\nchronic cough\ttoux chronique\nfever\tfièvre\n")
    return Switchboard(shop)
