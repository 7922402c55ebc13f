"""Two web processes and two workers, which share nothing but a Postgres database."""

import os
import re
import signal
from collections import Counter
from datetime import timedelta

import httpx2
import pytest
from sqlalchemy import text

from termloom.store import now
from termloom.training import schedule
from tests.support.background import LongImport, afresh
from tests.support.gate import GATED
from tests.support.installation import Installation, eventually, has_ended
from tests.support.stream import Stream


@pytest.fixture
def machines(settings, tmp_path):
    folders = [tmp_path / f"machine-{number}" for number in range(4)]
    for folder in folders:
        folder.mkdir()
    made = [Installation(settings.model_copy(update={"data_dir": folder}), folder) for folder in folders]
    yield made
    for machine in made:
        machine.stop()


@pytest.mark.on("postgres")
def test_any_process_carries_on_the_work_of_another(machines, small):
    webs, workers = machines[:2], machines[2:]
    # One after the other, so that their names are in this order too.
    for number, machine in enumerate(workers, start=1):
        machine.environment |= GATED
        machine.server = machine.start("worker")
        afresh(small, lambda number=number: workers_present(small) == number)
    for web in webs:
        web.serve(command="web")
    with Stream(small, webs[0]) as stream:
        one_model_is_served_by_both(webs, stream)
        the_schedule_fires_once(small)
        survivor = a_killed_workers_job_is_finished_by_the_other(small, workers)
        stream.goes_on_and_has_lost_nothing()
    sigterm_stops_each_cleanly(webs, survivor)


def workers_present(shop):
    held = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock'"
    return shop.session.scalar(text(held))


def one_model_is_served_by_both(webs, stream):
    def first_candidate(web):
        answer = stream.client.get(f"{web.url}/api/v1/projects/med/candidates?term=pyrexia")
        return answer.is_success and (answer.json()["model_id"], answer.json()["candidates"][0]["term"])

    assert [eventually(lambda web=web: first_candidate(web)) for web in webs] == [(1, "pyrexie")] * 2
    assert httpx2.get(f"{webs[0].url}/readyz", timeout=60).is_success


def the_schedule_fires_once(shop):
    def ticks():
        """How often the routine has run for each moment of its schedule."""
        runs = "SELECT workflow_uuid FROM dbos.workflow_status WHERE name = 'routine' AND status = 'SUCCESS'"
        return Counter(re.search(r"\d\d:\d\d:\d\d", id)[0] for id in shop.session.scalars(text(runs)))

    shop.decide("cough", "accept", "toux")
    schedule.latest_run(shop.session, shop.project).finished_at = now() - timedelta(days=1)
    shop.session.commit()
    afresh(shop, lambda: shop.project.live_model_id == 2)
    so_far = len(ticks())
    afresh(shop, lambda: len(ticks()) > so_far)
    assert set(ticks().values()) == {1}
    reasons = [run.reason for run in shop.session.scalars(schedule.runs(shop.project))]
    assert reasons == ["the interval passed", "new files or settings"]


def a_killed_workers_job_is_finished_by_the_other(shop, workers):
    processes = {machine: machine.worker() for machine in workers}
    long_import = LongImport(shop, *processes.values())
    running = "SELECT executor_id FROM dbos.workflow_status WHERE status = 'PENDING' AND name != 'routine'"
    name = shop.session.scalars(text(f"{running} ORDER BY created_at DESC")).first()
    busy = workers[int(name.removeprefix("worker-")) - 1]
    [survivor] = set(workers) - {busy}
    os.killpg(busy.server.pid, signal.SIGKILL)
    processes[survivor].resume()
    long_import.starts_again_and_shows_all_at_once()
    return survivor


def sigterm_stops_each_cleanly(webs, worker_machine):
    worker = worker_machine.worker()
    for machine in *webs, worker_machine:
        machine.server.terminate()
        assert machine.server.wait(60) == 0
        assert "Traceback" not in machine.log.read_text("utf-8")
    assert has_ended(worker)
