"""Real processes are killed, and Postgres restarted, while decisions stream in."""

from contextlib import contextmanager, suppress
from itertools import count
from threading import Event, Thread

import httpx2
import psutil
import pytest
from sqlalchemy import select

from termloom.accounts import credentials
from termloom.curation import projects
from termloom.store import CredentialKind, Decision, Job, JobKind, JobState
from tests.support.installation import Installation, eventually

MANY_TERMS = 12_000


@pytest.fixture
def headers(small):
    return {"Authorization": f"Bearer {credentials.issue(small.session, CredentialKind.TOKEN, small.admin)}"}


@pytest.fixture
def machines(settings, tmp_path):
    """Makes installations that share nothing but the database."""
    made = []

    def machine():
        (folder := tmp_path / f"machine-{len(made)}").mkdir()
        made.append(Installation(settings.model_copy(update={"data_dir": folder}), folder))
        return made[-1]

    yield machine
    for each in made:
        each.stop()


@contextmanager
def streaming_decisions(shop, web, headers):
    """Yields a way to wait for more of them. At the end, each that was acknowledged must be stored."""
    acknowledged, stop = [], Event()

    def decide():
        with httpx2.Client(headers=headers) as client:
            for number in count():
                body = {"source": "fever", "verdict": "skip"}
                with suppress(httpx2.TransportError):
                    url, key = f"{web.url}/api/v1/projects/med/decisions", {"Idempotency-Key": str(number)}
                    if client.post(url, json=body, headers=key).is_success:
                        acknowledged.append(str(number))
                if stop.wait(0.1):
                    return

    def work_goes_on():
        before = len(acknowledged)
        eventually(lambda: len(acknowledged) > before + 2)

    (thread := Thread(target=decide)).start()
    try:
        work_goes_on()
        yield work_goes_on
    finally:
        stop.set()
        thread.join()
    assert set(acknowledged) <= set(shop.session.scalars(select(Decision.submission)))


def begin_import(shop):
    upload = shop.queue_import("source", "".join(f"term {number}\n" for number in range(MANY_TERMS)))

    def begun():
        shop.session.commit()
        shop.session.refresh(upload.job)
        return upload.job.progress

    eventually(begun)
    return upload


def end_of(shop, upload):
    """Wait for an import, of which nothing may show before all does."""
    shown = set()

    def finished():
        shop.session.refresh(upload.job)
        shown.add(projects.progress(shop.session, shop.project).total)
        return upload.job.finished

    eventually(finished, 300)
    assert (upload.job.state, shown | {5}) == (JobState.DONE, {5, 5 + MANY_TERMS})


@pytest.mark.on("sqlite", "postgres")
def test_a_killed_web_process_loses_nothing(installation, small, headers):
    installation.serve(command="web")
    assert httpx2.get(f"{installation.url}/readyz").json() == {"database": True, "worker": False}
    with streaming_decisions(small, installation, headers) as work_goes_on:
        installation.server.kill()
        installation.serve(command="web")
        work_goes_on()
    installation.server.terminate()
    assert installation.server.wait(30) == 0


@pytest.mark.on("postgres")
def test_work_goes_on_after_postgres_restarts(installation, small, headers, postgres):
    small.train()
    installation.serve()
    with streaming_decisions(small, installation, headers) as work_goes_on:
        upload = begin_import(small)
        small.session.commit()
        postgres.control("restart", "--mode", "immediate")
        work_goes_on()
        end_of(small, upload)


@pytest.mark.on("postgres")
def test_two_web_processes_and_two_workers_share_only_the_database(machines, small, headers):
    webs, workers = [machines(), machines()], [machines(), machines()]
    supervisors = [psutil.Process(machine.start("worker").pid) for machine in workers]
    for web in webs:
        web.serve(command="web")

    def first_candidate(web):
        answer = httpx2.get(
            f"{web.url}/api/v1/projects/med/candidates?term=pyrexia", headers=headers, timeout=60
        )
        return answer.is_success and answer.json()["candidates"][0]["term"]

    assert [eventually(lambda web=web: first_candidate(web)) for web in webs] == ["pyrexie"] * 2
    assert httpx2.get(f"{webs[0].url}/readyz").is_success
    assert len(small.session.scalars(select(Job).filter_by(kind=JobKind.TRAIN)).all()) == 1

    with streaming_decisions(small, webs[0], headers):
        upload = begin_import(small)
        busy = max(supervisors, key=lambda each: sum(child.cpu_percent(0.2) for child in each.children()))
        for process in busy, *busy.children():
            process.kill()
        small.session.refresh(upload.job)
        first_start = upload.job.started_at
        end_of(small, upload)
    assert upload.job.started_at > first_start
