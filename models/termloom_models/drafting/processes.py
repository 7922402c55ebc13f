"""Drafting many terms in other processes. It is plain Python, which threads could not share out."""

import gc
import os
import time
from collections.abc import Iterator, Sequence
from threading import Thread

from termloom_models.archive import Manifest
from termloom_models.drafting.drafter import Drafter
from termloom_models.model import Draft
from termloom_models.numerics.arrays import Arrays, batches
from termloom_models.numerics.parallel import core_count

# A process has to count the drafter's tables first, which takes as long as drafting some hundred terms.
FEWEST_TERMS = 2000
# Each holds those tables in memory, and the caller could not keep up with more.
MOST_PROCESSES = 2
TERMS_AT_ONCE = 100

_drafter: Drafter


def pay_off(term_count: int) -> bool:
    return term_count >= FEWEST_TERMS and core_count() > 1


def draft_all(drafter: Drafter, terms: Sequence[str], sparingly: Sequence[bool]) -> Iterator[list[Draft]]:
    """What `Drafter.draft` gives for each term, in order. The processes end with the iterator."""
    # Unlike the standard library's, its processes do not import the program that started them.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(MOST_PROCESSES, initializer=_start, initargs=(os.getpid(), *drafter.state()))
    try:
        for drafted in pool.map(_draft, batches(list(zip(terms, sparingly, strict=True)), TERMS_AT_ONCE)):
            yield from drafted
    finally:
        pool.shutdown(kill_workers=True)


def _start(parent: int, manifest: Manifest, arrays: Arrays) -> None:
    global _drafter
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()  # drafting makes no cycles, and the process is short-lived
    _drafter = Drafter.restore(manifest, arrays)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot say so."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _draft(terms: Sequence[tuple[str, bool]]) -> list[list[Draft]]:
    return [_drafter.draft(term, sparingly=sparingly) for term, sparingly in terms]
