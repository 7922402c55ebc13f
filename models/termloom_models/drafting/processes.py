"""A drafter's work in other processes. It is plain Python, which threads could not share out.

If one of them ends early, say for want of memory, the caller's own process does what is left of its work.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Self

from termloom_models.archive import Manifest
from termloom_models.child_process import ChildEnded, ChildProcess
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
# A process that has had nothing to do for so long gives its memory back.
IDLE_SECONDS_AFTER_FITTING, IDLE_SECONDS_BEFORE_DRAFTING = 2, 120

State = tuple[Manifest, Arrays]
# Terms, each with whether it is drafted sparingly.
Batch = Sequence[tuple[str, bool]]
# That of a drafting process.
_drafter: Drafter


class FittingProcess:
    """Fits a drafter while the caller does something else."""

    def __init__(self, material: Material) -> None:
        self._material, self._child = material, ChildProcess(IDLE_SECONDS_AFTER_FITTING)
        self._child.ask(_fit, material)

    @classmethod
    def if_quicker(cls, material: Material) -> Self | None:
        return cls(material) if len(material.pairs) >= FEWEST_PAIRS_TO_FIT and core_count() > 1 else None

    def result(self) -> tuple[Drafter, Report]:
        """As `Drafter.fit`."""
        try:
            state, report = self._child.answer()
        except ChildEnded:
            return Drafter.fit(self._material, lambda done, label: None)
        finally:
            self._child.end()
        return Drafter.restore(*state), report


class DraftingProcesses:
    """They start to count the drafter's tables at once, and serve for one call of `draft`."""

    def __init__(self, drafter: Drafter, count: int) -> None:
        self._drafter = drafter
        self._children = [ChildProcess(IDLE_SECONDS_BEFORE_DRAFTING) for _ in range(count)]
        state = drafter.state()
        for child in self._children:
            child.ask(_prepare, state)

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
        work = batches(list(zip(terms, sparingly, strict=True)), TERMS_AT_ONCE)
        shares = list(zip(cycle(self._children), work))
        try:
            for child, batch in shares:
                child.ask(_draft, batch)
            for child in self._children:
                with suppress(ChildEnded):
                    child.answer()  # that of `_prepare`
            for child, batch in shares:
                try:
                    drafted = child.answer()
                except ChildEnded:
                    drafted = _drafts(self._drafter, batch)
                yield from drafted
        finally:
            for child in self._children:
                child.end()


def _fit(material: Material) -> tuple[State, Report]:
    gc.disable()
    drafter, report = Drafter.fit(material, lambda done, label: None)
    return drafter.state(), report


def _prepare(state: State) -> None:
    global _drafter
    gc.disable()  # drafting makes no cycles
    _drafter = Drafter.restore(*state)
    _drafter.prepare()


def _draft(batch: Batch) -> list[list[Draft]]:
    return _drafts(_drafter, batch)


def _drafts(drafter: Drafter, batch: Batch) -> list[list[Draft]]:
    return [drafter.draft(term, sparingly=sparingly) for term, sparingly in batch]
