"""A drafter's work in other processes. It is plain Python, which threads could not share out."""

import gc
import os
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from threading import Thread
from typing import Self

from termloom_models.archive import Manifest
from termloom_models.drafting.drafter import Drafter
from termloom_models.drafting.material import Material
from termloom_models.model import Draft, Report
from termloom_models.numerics.arrays import Arrays, batches
from termloom_models.numerics.parallel import core_count

# With less to do, starting a process would take longer than it saves.
FEWEST_PAIRS_TO_FIT = 1500
FEWEST_TERMS_TO_DRAFT = 2000
FEWEST_PAIRS_FOR_HEAD_START = 12_000
# Each holds the drafter's tables in memory, and the caller could not keep up with more.
MOST_PROCESSES = 2
TERMS_AT_ONCE = 100
IDLE_SECONDS = 120

State = tuple[Manifest, Arrays]
_drafter: Drafter


class _Processes:
    """They end when `end` is called, when this object goes, and when this process does.

    One that has been idle for so long gives its memory back, and is started again if need be.
    """

    def __init__(self, count: int, idle_seconds: float, state: State | None = None) -> None:
        # Unlike the standard library's, its processes do not import the program that started them.
        from loky import ProcessPoolExecutor

        pool = ProcessPoolExecutor(
            count, timeout=idle_seconds, initializer=_start, initargs=(os.getpid(), state)
        )
        self.pool: Executor = pool
        self.end: Callable[[], object] = weakref.finalize(self, pool.shutdown, kill_workers=True)


class FittingProcess(_Processes):
    """Fits a drafter while the caller does something else."""

    def __init__(self, material: Material) -> None:
        super().__init__(1, idle_seconds=5)
        self._fitted = self.pool.submit(_fit, material)

    @classmethod
    def if_quicker(cls, material: Material) -> Self | None:
        return cls(material) if len(material.pairs) >= FEWEST_PAIRS_TO_FIT and core_count() > 1 else None

    def result(self) -> tuple[Drafter, Report]:
        """As `Drafter.fit`."""
        state, report = self._fitted.result()
        self.end()
        return Drafter.restore(*state), report


class DraftingProcesses(_Processes):
    """They start to count the drafter's tables at once, and serve for one call of `draft`."""

    def __init__(self, drafter: Drafter, count: int) -> None:
        super().__init__(count, IDLE_SECONDS, drafter.state())
        self.pool.submit(_draft, [])

    @classmethod
    def if_quicker(cls, drafter: Drafter, term_count: int) -> Self | None:
        pays = term_count >= FEWEST_TERMS_TO_DRAFT and core_count() > 1
        return cls(drafter, MOST_PROCESSES) if pays else None

    @classmethod
    def as_head_start(cls, drafter: Drafter) -> Self | None:
        """For a few terms, which will be known only after other work."""
        pays = len(drafter.material.pairs) >= FEWEST_PAIRS_FOR_HEAD_START and core_count() > 1
        return cls(drafter, 1) if pays else None

    def draft(self, terms: Sequence[str], sparingly: Sequence[bool]) -> Iterator[list[Draft]]:
        """What `Drafter.draft` gives for each term, in order."""
        jobs = batches(list(zip(terms, sparingly, strict=True)), TERMS_AT_ONCE)
        try:
            for drafted in self.pool.map(_draft, jobs):
                yield from drafted
        finally:
            self.end()


def _start(parent: int, state: State | None) -> None:
    global _drafter
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()  # drafting makes no cycles
    if state:
        _drafter = Drafter.restore(*state)
        _drafter.prepare()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot say so."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _fit(material: Material) -> tuple[State, Report]:
    drafter, report = Drafter.fit(material, lambda done, label: None)
    return drafter.state(), report


def _draft(terms: Sequence[tuple[str, bool]]) -> list[list[Draft]]:
    return [_drafter.draft(term, sparingly=sparingly) for term, sparingly in terms]
