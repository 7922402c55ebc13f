"""A task with its terms numbered, and its pairs as sparse tables."""

import zlib
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse

from termloom_models.methods.default.shortlist import Availability
from termloom_models.numerics.arrays import Ints, Mask, Sparse
from termloom_models.task import Pair, Task
from termloom_models.text.terms import fold


def stable_hashes(terms: Iterable[str]) -> Ints:
    """A number per term that is the same in every run, and for variants in case and accents."""
    return np.array([zlib.crc32(fold(term).encode(errors="replace")) for term in terms], np.int64)


class Problem:
    """Attributes:
    sources: Every source term that the task mentions.
    targets: The target lexicon, and after it the seeds' targets that it lacks.
    lexicon_size: How many of `targets` are in the lexicon, and may be suggested.
    seeds, rejected: Boolean tables, (sources, targets).
    concepts: For each source, a number that it shares with its synonyms.
    owned: The table of the targets that each source's concept has taken.
    is_seed: For each source, whether it has a seed pair.
    is_open: For each source, whether it still looks for a target.
    answers: The table of pairs that the blend and the forest take as right: the seeds, and examples.
    settled_counts: How many sources people found an answer for in the lexicon, and how many none.
    """

    def __init__(self, task: Task) -> None:
        rejected = set(task.rejected)
        seeds = [pair for pair in task.seeds if pair not in rejected]
        mentioned = (source for source, _ in chain(seeds, task.taken, task.rejected))
        synonyms = chain(task.synonyms, *task.synonyms.values())
        self.sources = list(dict.fromkeys(chain(task.sources, mentioned, synonyms)))
        self.targets = list(dict.fromkeys(chain(task.targets, (target for _, target in seeds))))
        self.lexicon_size = len(set(task.targets))
        self.languages = task.languages
        answered = {*task.answered, *(source for source, _ in task.taken)}
        self.settled_counts = len(answered), len(set(task.unanswerable) - answered)
        self._source_ids = {term: number for number, term in enumerate(self.sources)}
        self._target_ids = {term: number for number, term in enumerate(self.targets)}

        self.seeds = self.answers = self._table(seeds)
        self.rejected = self._table(task.rejected)
        self.hashes = stable_hashes(self.sources)
        self.concepts = np.arange(len(self.sources))
        for term, others in task.synonyms.items():
            members = [self._source_ids[member] for member in (term, *others)]
            self.concepts[members] = self.concepts[members].min()

        count = len(self.sources)
        membership = sparse.csr_array(
            (np.ones(count, bool), (np.arange(count), self.concepts)), (count, count)
        )
        self.owned = membership @ (membership.T @ self._table([*seeds, *task.taken])).tocsr()
        self.is_taken: Mask = self.owned.sum(axis=0) > 0
        self.is_settled: Mask = self.owned.sum(axis=1) > 0
        self.is_seed: Mask = self.seeds.sum(axis=1) > 0
        self.is_open: Mask = (np.arange(count) < len(set(task.sources))) & ~self.is_settled
        closed = chain(task.unanswerable, (source for source, _ in task.taken))
        self.is_open[[self._source_ids[term] for term in closed if term in self._source_ids]] = False

        # A target stays free for its only owner, or held-out seeds would give themselves away.
        owners = self.owned[np.unique(self.concepts, return_index=True)[1]].sum(axis=0)
        self.sole_owned = self.owned.multiply((owners == 1)[None, :]).tocsr()

    @property
    def has_answer(self) -> Mask:
        """For each source, whether it has a seed pair or an example."""
        known: Mask = self.answers.sum(axis=1) > 0
        return known

    def offered_to(self, rows: Ints) -> Availability:
        return Availability(self.is_taken, self.lexicon_size, self.sole_owned[rows])

    def with_examples(self, examples: Sequence[Pair]) -> Self:
        """A copy with further answers, which make no term a seed and no target taken."""
        problem = copy(self)
        problem.answers = self.seeds + self._table(examples)
        return problem

    def source_numbers(self, terms: Iterable[str]) -> Ints:
        """-1 for a term that the problem lacks."""
        return np.array([self._source_ids.get(term, -1) for term in terms], np.int32)

    def target_numbers(self, terms: Iterable[str]) -> Ints:
        return np.array([self._target_ids.get(term, -1) for term in terms], np.int32)

    def _table(self, pairs: Sequence[Pair]) -> Sparse:
        cells = [(self._source_ids[s], self._target_ids[t]) for s, t in pairs if t in self._target_ids]
        rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
        shape = len(self.sources), len(self.targets)
        return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)
