"""A project is deleted in the middle of other work on it."""

import io
import logging
from threading import Thread

import pytest
from sqlalchemy import text, update

from termloom import projects
from termloom.jobs import running
from termloom.store import Job, Project, files
from termloom.training import schedule
from tests.support.installation import eventually


def delete(database):
    with database.session() as session:
        projects.remove(session, projects.named(session, "med"))


def deleting_before(monkeypatch, database, module, name):
    original = getattr(module, name)

    def delete_first(*arguments, **options):
        monkeypatch.setattr(module, name, original)
        delete(database)
        return original(*arguments, **options)

    monkeypatch.setattr(module, name, delete_first)


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("step", ["save", "on_disk"])
def test_an_upload_is_told_so(shop, client, database, monkeypatch, step):
    shop.session.commit()
    deleting_before(monkeypatch, database, files, step)
    upload = {"data": {"role": "source"}, "files": {"file": ("a.txt", io.BytesIO(b"fever\n"))}}
    answer = client.post("/api/v1/projects/med/imports", **upload)
    assert (answer.status_code, answer.json()["error"]["message"]) == (404, "This project has been deleted.")


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize(("module", "step"), [(files, "save"), (schedule, "request_if_due")])
def test_a_job_ends_quietly(small, database, monkeypatch, caplog, module, step):
    job_id = schedule.request(small.session, small.project, "on demand").id
    small.session.commit()
    deleting_before(monkeypatch, database, module, step)
    running.run(database, job_id)
    assert projects.find(small.session, "med") is None
    assert [each.message for each in caplog.records if each.levelno > logging.INFO] == []


@pytest.mark.on("postgres")
def test_a_deadlock_with_the_worker_does_not_stop_the_deletion(small, database):
    session, waiting = small.session, text("SELECT count(*) FROM pg_locks WHERE NOT granted")
    # Whoever notices the deadlock first gives way, and that is to be the deletion.
    session.execute(text("SET LOCAL deadlock_timeout = '1min'"))
    session.execute(update(Job).values(stage="Working"))
    deletion = Thread(target=delete, args=[database])
    deletion.start()
    eventually(lambda: session.scalar(waiting), pause=0.01)
    session.execute(update(Project).values(name="Changed"))
    session.commit()
    deletion.join()
    assert projects.find(session, "med") is None
