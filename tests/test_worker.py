"""The real server with its real worker, on DBOS."""

import psutil
import pytest

from termloom.curation import projects
from termloom.store import JobState
from termloom.training import schedule
from tests.support.installation import eventually


def worker_of(server):
    children = psutil.Process(server.pid).children()
    return next((child for child in children if "spawn_main" in " ".join(child.cmdline())), None)


def afresh(shop, read):
    def check():
        shop.session.rollback()
        shop.session.expire_all()
        return read()

    return eventually(check)


def test_decisions_bring_a_new_model_by_themselves(installation, small):
    projects.change(small.session, small.project, projects.Changes(retrain_after_decisions=2))
    installation.serve()
    first = afresh(small, lambda: small.project.live_model_id)
    small.decide("fever", "accept", "fièvre")
    small.decide("cough", "accept", "toux")
    afresh(small, lambda: small.project.live_model_id != first)
    assert schedule.latest_run(small.session, small.project).model.seed_pairs == 2
    assert "is live" in installation.run("train", "med")


@pytest.mark.on("sqlite", "postgres")
def test_a_killed_worker_is_replaced_and_its_import_finished(installation, shop):
    upload = shop.queue_import("source", "".join(f"term {number}\n" for number in range(12_000)))
    installation.serve()
    afresh(shop, lambda: upload.job.progress > 0)
    worker_of(installation.server).kill()
    afresh(shop, lambda: upload.job.finished)
    assert "The worker stopped" in installation.log.read_text()
    assert (upload.job.state, upload.report["added"]) == (JobState.DONE, 12_000)
    assert projects.progress(shop.session, shop.project).total == 12_000


def test_the_worker_does_not_outlive_a_killed_server(installation):
    installation.serve()
    worker = eventually(lambda: worker_of(installation.server))
    installation.server.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
