"""Keep one worker running as a child of this process."""

import logging
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from termloom.settings import Settings
from termloom.store import Database

RESTART_AFTER_SECONDS = 1

# What the child does first, since it inherits no state.
Preparation = Callable[[Settings], None]

logger = logging.getLogger(__name__)


@contextmanager
def child_worker(settings: Settings, prepare: Preparation) -> Iterator[None]:
    stop = Event()
    watcher = Thread(target=_keep_running, args=(settings, prepare, stop), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()


def _keep_running(settings: Settings, prepare: Preparation, stop: Event) -> None:
    while not stop.is_set():
        child = multiprocessing.get_context("spawn").Process(
            target=_work, args=(settings, prepare), name="worker"
        )
        child.start()
        while child.is_alive() and not stop.wait(0.2):
            pass
        child.terminate()
        child.join()
        if not stop.wait(RESTART_AFTER_SECONDS):
            logger.warning("The worker stopped with code %s. Starting another.", child.exitcode)


def _work(settings: Settings, prepare: Preparation) -> None:
    # Ctrl-C reaches the whole process group. The parent decides when the worker ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prepare(settings)
    from termloom.jobs import worker

    orphaned = Event()
    Thread(target=_notice_parent_end, args=(orphaned,), daemon=True).start()
    worker.work(Database(settings), orphaned)


def _notice_parent_end(orphaned: Event) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        orphaned.set()
