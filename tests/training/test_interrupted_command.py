"""Ctrl-C in a command that is doing a job itself."""

import threading

import pytest

from termloom.jobs import waiting
from termloom.store import JobState
from termloom.training import runs, schedule


def test_what_breaks_as_the_command_ends_does_not_fail_the_job(small, monkeypatch):
    job = schedule.request(small.session, small.project, "on demand")
    started, ending, threads = threading.Event(), threading.Event(), []

    def train(*_):
        threads.append(threading.current_thread())
        started.set()
        ending.wait()
        raise RuntimeError("cannot schedule new futures after interpreter shutdown")

    def show(_):
        if started.is_set():
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runs, "train", train)
        with pytest.raises(KeyboardInterrupt):
            waiting.wait_for(small.database, job, show)
        ending.set()
        threads[0].join()
    small.session.refresh(job)
    assert (job.state, job.error) == (JobState.RUNNING, None)
    assert small.run(job).state is JobState.DONE
