"""How well a draft echoes the translations of similar terms. Teams word a family of terms alike."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import log

import numpy as np

from termloom_models.drafting.examples import Example, Source
from termloom_models.drafting.tokens import END, START, Tokens

NEIGHBOURS = 6


class Precedents:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        holders: dict[object, list[int]] = defaultdict(list)
        for row, example in enumerate(examples):
            for key in _keys(example.source):
                holders[key].append(row)
        self._holders = {key: np.array(rows) for key, rows in holders.items()}
        self._rarity = {key: log(1 + len(examples) / len(rows)) for key, rows in holders.items()}
        self._sizes = np.array([sum(map(self._rarity.__getitem__, _keys(e.source))) for e in examples])

    def _nearest(self, source: Source) -> list[tuple[Example, float]]:
        """The most similar examples, with their similarity from 0 to 1."""
        shared, size = np.zeros(len(self._examples)), 0.0
        for key in _keys(source):
            size += self._rarity.get(key, log(1 + len(self._examples)))
            if key in self._holders:
                shared[self._holders[key]] += self._rarity[key]
        rows = np.flatnonzero(shared)
        likeness = 2 * shared[rows] / (self._sizes[rows] + size)
        best = np.argsort(-likeness, kind="stable")[:NEIGHBOURS]
        return [
            (self._examples[row], share)
            for row, share in zip(rows[best].tolist(), likeness[best].tolist(), strict=True)
        ]

    def judge(self, source: Source, drafts: Sequence[Tokens]) -> list[list[float]]:
        """For each draft, how many of its pairs of tokens the similar terms' translations have."""
        echoes: dict[Tokens, float] = defaultdict(float)
        nearest = self._nearest(source)
        total = sum(likeness**3 for _, likeness in nearest) + 0.05
        for example, likeness in nearest:
            for pair in set(pairwise((START, *example.target, END))):
                echoes[pair] += likeness**3 / total
        return [[sum([echoes.get(pair, 0) for pair in pairwise((START, *tokens, END))])] for tokens in drafts]


def _keys(source: Source) -> dict[object, None]:
    return dict.fromkeys([*source.words, *pairwise((START, *source.words, END))])
