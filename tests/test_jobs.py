"""What jobs leave behind, and what they must leave alone."""

import errno
import sys

import pytest
from sqlalchemy import select

from termloom import projects
from termloom.imports import entries, importer
from termloom.jobs import running
from termloom.store import Job, JobState, Shortlist, TrainedModel, files
from termloom.store.files import File
from termloom.training import model_files, schedule
from tests.support.background import rows

pytestmark = pytest.mark.on("sqlite", "postgres")


@pytest.fixture
def quick(small):
    projects.change(small.session, small.project, projects.Changes(method="spelling"))
    return small


def test_a_training_that_ends_during_an_import_leaves_its_rows_alone(quick, monkeypatch):
    def train_between_batches(read):
        for batch in entries.batches(read):
            yield batch
            assert quick.train().state is JobState.DONE

    monkeypatch.setattr(importer, "batches", train_between_batches)
    quick.load("target", "".join(f"terme {number}\n" for number in range(entries.BATCH + 1)))
    assert len(quick.terms("target", "terme")) == entries.BATCH + 1


def test_retraining_all_day_keeps_only_the_newest_runs_and_those_that_people_used(quick, monkeypatch):
    monkeypatch.setattr(model_files, "MODELS_KEPT", 2)
    monkeypatch.setattr(model_files, "RUNS_KEPT", 3)
    used = quick.train().model.id
    quick.decide("fever", "accept", "fièvre", model_id=used, rank=1)
    newest = [quick.train().model.id for _ in range(6)][-3:]
    assert set(quick.session.scalars(select(TrainedModel.id))) == {used, *newest}
    assert (rows(quick, Job, kind="train"), rows(quick, File), rows(quick, Shortlist)) == (4, 2, 5)


def test_a_job_that_ended_just_before_a_crash_is_still_tidied_up(shop, monkeypatch):
    upload = shop.queue_import("source", "fever\n")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(files, "remove", lambda *_: sys.exit())
        shop.run(upload.job)
    assert rows(shop, File) == 1
    assert shop.run(upload.job).state is JobState.DONE
    assert rows(shop, File) == 0


def test_an_import_that_is_given_up_fails_and_leaves_no_file(shop):
    job = shop.queue_import("source", "fever\n").job
    running.give_up(shop.session, job)
    assert (job.state, rows(shop, File)) == (JobState.FAILED, 0)


def test_a_training_waits_for_room_for_its_model(quick, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(model_files, "TemporaryFile", no_room)
    monkeypatch.setattr(running.time, "sleep", lambda _: monkeypatch.undo())
    assert quick.train().model.id == quick.project.live_model_id


def test_two_workers_that_see_one_reason_make_one_run(quick, monkeypatch):
    quick.train()
    projects.change(quick.session, quick.project, projects.Changes(retrain_after_decisions=1))
    quick.decide("fever", "accept", "fièvre")
    lock = projects.lock

    def let_the_other_worker_go_first(session, project):
        monkeypatch.undo()
        quick.run(schedule.request_if_due(session, project))
        lock(session, project)

    monkeypatch.setattr(projects, "lock", let_the_other_worker_go_first)
    assert schedule.request_if_due(quick.session, quick.project) is None
    assert rows(quick, Job, kind="train") == 2


def test_a_project_that_cannot_be_scheduled_holds_up_no_other(quick, monkeypatch, caplog):
    def request_if_due(_session, project):
        asked.append(project.slug)
        raise ZeroDivisionError

    asked = []
    quick.add_language("de")
    monkeypatch.setattr(schedule, "request_if_due", request_if_due)
    schedule.request_all_due(quick.session)
    assert sorted(asked) == ["med", "med-de"]
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError] * 2


def test_a_job_no_longer_says_that_it_waits_once_it_has_begun(shop, monkeypatch):
    job, stages = shop.queue_import("source", "fever\n").job, []
    monkeypatch.setattr(importer, "run", lambda *_: stages.append(rows(shop, Job, stage="Starting")))
    shop.run(job)
    assert stages == [1]
