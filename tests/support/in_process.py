"""A server and a worker as threads of the test, since a process takes seconds to start."""

import socket
from contextlib import contextmanager
from threading import Event, Thread

import uvicorn
from sqlalchemy import func, select

from termloom.jobs import presence, running
from termloom.store import Job
from termloom.store.tables.work import UNFINISHED


@contextmanager
def serving(app, port=0):
    """Yields the URL."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", port)) as listener:
        (thread := Thread(target=server.run, args=([listener],))).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def doing_jobs(database):
    stop = Event()

    def work():
        while not stop.wait(0.1):
            with database.session() as session:
                oldest = session.scalar(select(func.min(Job.id)).where(Job.state.in_(UNFINISHED)))
            if oldest:
                running.run(database, oldest)

    with presence.lock_as_worker(database):
        (thread := Thread(target=work)).start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
