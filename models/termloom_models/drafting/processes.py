"""Drafting many terms in other processes. It is plain Python, which threads could not share out."""

import gc
import os
import time
import weakref
from collections.abc import Iterator, Sequence
from threading import Thread
from typing import Self

from termloom_models.archive import Manifest
from termloom_models.drafting.drafter import Drafter
from termloom_models.model import Draft
from termloom_models.numerics.arrays import Arrays, batches
from termloom_models.numerics.parallel import core_count

# A process has to count the drafter's tables first, which takes as long as drafting some hundred terms.
FEWEST_TERMS = 2000
# With so many pairs the counting alone is worth a process, if there is other work to do meanwhile.
FEWEST_PAIRS = 12_000
# Each holds those tables in memory, and the caller could not keep up with more.
MOST_PROCESSES = 2
TERMS_AT_ONCE = 100
# One that nobody asks for so long gives its memory back, and is started again if need be.
IDLE_SECONDS = 120

_drafter: Drafter


class DraftingProcesses:
    """They start counting at once, and serve for one call of `draft`. They also end if this object goes."""

    def __init__(self, drafter: Drafter, count: int) -> None:
        # Unlike the standard library's, its processes do not import the program that started them.
        from loky import ProcessPoolExecutor

        self._pool = ProcessPoolExecutor(
            count, timeout=IDLE_SECONDS, initializer=_start, initargs=(os.getpid(), *drafter.state())
        )
        self._end = weakref.finalize(self, self._pool.shutdown, kill_workers=True)
        self._pool.submit(_prepare)

    @classmethod
    def for_terms(cls, drafter: Drafter, count: int) -> Self | None:
        """None if it is quicker to do without."""
        return cls(drafter, MOST_PROCESSES) if count >= FEWEST_TERMS and core_count() > 1 else None

    @classmethod
    def as_head_start(cls, drafter: Drafter) -> Self | None:
        return cls(drafter, 1) if len(drafter.material.pairs) >= FEWEST_PAIRS and core_count() > 1 else None

    def draft(self, terms: Sequence[str], sparingly: Sequence[bool]) -> Iterator[list[Draft]]:
        """What `Drafter.draft` gives for each term, in order."""
        try:
            for drafted in self._pool.map(
                _draft, batches(list(zip(terms, sparingly, strict=True)), TERMS_AT_ONCE)
            ):
                yield from drafted
        finally:
            self._end()


def _start(parent: int, manifest: Manifest, arrays: Arrays) -> None:
    global _drafter
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()  # drafting makes no cycles, and the process is short-lived
    _drafter = Drafter.restore(manifest, arrays)


def _prepare() -> None:
    _drafter.prepare()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot say so."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _draft(terms: Sequence[tuple[str, bool]]) -> list[list[Draft]]:
    return [_drafter.draft(term, sparingly=sparingly) for term, sparingly in terms]
