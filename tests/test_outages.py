"""A real server goes through one outage after another, while decisions stream in.

A process takes seconds to start, so the outages that end a process are steps of one test.
"""

import json
import os
import shutil
import signal

import httpx2
import pytest
from sqlalchemy import text, update

from termloom.accounts import credentials
from termloom.settings import Settings
from termloom.store import CredentialKind, Job, JobState, Shortlist, TrainedModel
from termloom.store.files import FilePiece
from termloom.training import schedule
from termloom.web.pages.auth import LOGIN_COOKIE
from tests.support.background import LongImport, afresh, rows
from tests.support.disk import Disk
from tests.support.gate import GATED, MODEL_GOES_LIVE, holding_back
from tests.support.installation import eventually, has_ended
from tests.support.stream import Stream

# Enough for two batches of shortlists.
MORE_TERMS = 900
OPEN_TERMS = MORE_TERMS + 5


@pytest.fixture
def disk():
    disk = Disk()
    yield disk
    disk.remove()


@pytest.fixture
def settings(backend, disk, migrated_folder, request):
    """The database is on the small disk."""
    if backend == "sqlite":
        yield Settings(data_dir=shutil.copytree(migrated_folder, disk.folder / "data"), database_url=None)
    else:
        postgres, like = request.getfixturevalue("postgres"), request.getfixturevalue("migrated_url")
        with postgres.database_in(disk.folder, like) as url:
            yield Settings(data_dir=disk.folder / "data", database_url=url)


@pytest.fixture
def outages(installation, small, disk):
    small.train()
    installation.environment |= GATED | {
        "TERMLOOM_LOG_FORMAT": "json",
        "TERMLOOM_LOG_LEVEL": "info",
        "TMPDIR": str(disk.folder),
    }
    installation.serve()
    with Stream(small, installation) as stream:
        yield Outages(installation, small, stream)


@pytest.mark.on("sqlite", "postgres")
def test_nothing_acknowledged_is_lost_to_a_crash(outages, backend, request):
    outages.damage_the_live_model()
    replaced = outages.kill_the_worker_as_it_trains_and_as_it_switches_models()
    outages.kill_the_worker_as_a_manager_switches_back(to=replaced)
    if backend == "postgres":
        outages.restart(request.getfixturevalue("postgres"))
    outages.kill_the_web_process_and_the_worker_as_it_imports()
    outages.press_ctrl_c()
    outages.check_that_the_logs_are_json_without_secrets()


@pytest.mark.on("sqlite", "postgres")
def test_nothing_acknowledged_is_lost_to_a_full_disk(installation, disk, request):
    if not disk.can_fill:
        pytest.skip("Filling a disk needs the right to mount a tmpfs.")
    request.getfixturevalue("outages").fill(disk)


class Outages:
    def __init__(self, installation, shop, stream):
        self.installation, self.shop, self.stream = installation, shop, stream
        self.login = credentials.issue(shop.session, CredentialKind.LOGIN, shop.admin)

    def damage_the_live_model(self):
        shop, damaged = self.shop, self.shop.session.get(TrainedModel, self.live_model())
        shop.session.execute(update(FilePiece).filter_by(file_id=damaged.file_id).values(content=b"damaged"))
        shop.session.commit()

        def ask_for_a_new_term():
            return self.stream.api("GET", "/candidates?term=pyrexia")

        assert "a new model is being trained" in ask_for_a_new_term().json()["error"]["message"]
        assert "bronchite aiguë" in self.page("/projects/med/annotate").text
        afresh(shop, lambda: shop.project.live_model_id != damaged.id)
        assert ask_for_a_new_term().json()["candidates"][0]["term"] == "pyrexie"
        assert len(shop.session.scalars(schedule.runs(shop.project)).all()) == 2
        self.stream.goes_on_and_has_lost_nothing()

    def kill_the_worker_as_it_trains_and_as_it_switches_models(self):
        shop, old = self.shop, self.live_model()
        earlier = schedule.latest_run(shop.session, shop.project).id
        with holding_back(MODEL_GOES_LIVE):
            self.upload("".join(f"sign {number}\n" for number in range(MORE_TERMS))).raise_for_status()
            afresh(shop, lambda: schedule.latest_run(shop.session, shop.project).id != earlier)
            run = schedule.latest_run(shop.session, shop.project)
            self.kill_the_worker(when=lambda: run.state is JobState.RUNNING)
            assert self.live_model() == old

            self.kill_the_worker(when=lambda: run.model and rows(shop, Shortlist, model_id=run.model.id))
            assert self.live_model() == old

        afresh(shop, lambda: run.finished and not rows(shop, Shortlist, model_id=old))
        assert self.live_model() == run.model.id
        assert (rows(shop, TrainedModel), rows(shop, Shortlist)) == (3, OPEN_TERMS)
        self.stream.goes_on_and_has_lost_nothing()
        return old

    def kill_the_worker_as_a_manager_switches_back(self, to):
        shop, before = self.shop, self.live_model()
        with holding_back(MODEL_GOES_LIVE):
            self.stream.api("POST", "/models/switch", json={"model_id": to}).raise_for_status()
            self.kill_the_worker(when=lambda: rows(shop, Shortlist, model_id=to))
            assert self.live_model() == before
        afresh(shop, lambda: not rows(shop, Shortlist, model_id=before))
        assert (self.live_model(), rows(shop, Shortlist)) == (to, OPEN_TERMS)
        self.stream.goes_on_and_has_lost_nothing()

    def fill(self, disk):
        if self.shop.database.is_sqlite:
            # Its log keeps the size that it once had, and so has megabytes of room inside.
            self.shop.session.execute(text("PRAGMA wal_checkpoint(TRUNCATE)")).all()
        worker = self.installation.worker()
        long_import, jobs = LongImport(self.shop, worker), rows(self.shop, Job)
        with disk.full():
            worker.resume()
            # The smaller one fails in the database, the larger one already in a temporary file.
            uploads = [self.upload(os.urandom(size).hex()) for size in (400_000, 2_000_000)]
            # A page of a table may have room for a few more rows.
            eventually(lambda: not self.stream.decide().is_success, pause=0)
            assert self.live_model()
            self.installation.printed("The disk is full. Job")
            assert long_import.shown() == 0
        assert [(each.status_code, each.json()["error"]["code"]) for each in uploads] == [
            (507, "disk_full")
        ] * 2
        long_import.starts_again_and_shows_all_at_once()
        self.stream.goes_on_and_has_lost_nothing()
        assert set(self.stream.refused.values()) == {507}
        assert self.stream.stored().isdisjoint(self.stream.refused)
        assert rows(self.shop, Job) == jobs

    def restart(self, postgres):
        worker = self.installation.worker()
        long_import = LongImport(self.shop, worker)
        with postgres.crashed():
            worker.resume()
            assert self.stream.decide().status_code == 503
            readiness = httpx2.get(f"{self.installation.url}/readyz", timeout=60)
            assert (readiness.status_code, readiness.json()["database"]) == (503, False)
        self.stream.goes_on_and_has_lost_nothing()
        long_import.starts_again_and_shows_all_at_once()

    def kill_the_web_process_and_the_worker_as_it_imports(self):
        long_import = LongImport(self.shop, self.installation.worker())
        os.killpg(self.installation.server.pid, signal.SIGKILL)
        self.installation.serve()
        self.stream.goes_on_and_has_lost_nothing()
        long_import.starts_again_and_shows_all_at_once()

    def press_ctrl_c(self):
        self.stream.stop()
        server, worker = self.installation.server, self.installation.worker()
        os.killpg(server.pid, signal.SIGINT)
        assert server.wait(60) == 0
        assert has_ended(worker)
        assert "Traceback" not in self.installation.log.read_text("utf-8")

    def check_that_the_logs_are_json_without_secrets(self):
        logs = "".join(path.read_text("utf-8") for path in self.installation.folder.glob("*.log"))
        lines = [json.loads(line) for line in logs.splitlines()]
        assert {("api.decisions.decide", 201)} <= {(line.get("route"), line.get("status")) for line in lines}
        assert {"import", "train"} <= {line.get("kind") for line in lines}
        for private in self.stream.token, self.login, "pyrexia", "term 1":
            assert private not in logs

    def kill_the_worker(self, when):
        worker = self.installation.worker()
        afresh(self.shop, when, pause=0.05)
        worker.kill()
        eventually(lambda: has_ended(worker))

    def upload(self, terms):
        return self.stream.api(
            "POST", "/imports", data={"role": "source"}, files={"file": ("terms.txt", terms)}
        )

    def page(self, path):
        cookies = {LOGIN_COOKIE: self.login}
        return httpx2.get(self.installation.url + path, cookies=cookies, timeout=60).raise_for_status()

    def live_model(self):
        """The id of the model whose candidates a client gets."""
        answer = self.stream.api("GET", "/candidates?id=S5").raise_for_status().json()
        assert answer["candidates"][0]["term"] == "bronchite aiguë"
        return answer["model_id"]
