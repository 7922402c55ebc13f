"""For any two words of a term: whose translation comes first, and whether the two touch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from termloom_models.drafting.classifier import Classifier, Features
from termloom_models.drafting.examples import Example, Source
from termloom_models.numerics.arrays import Floats, even_sample

KEPT_TOUCHING, KEPT_APART, SWAPPED_TOUCHING, SWAPPED_APART = range(4)
MOST_CASES = 40_000


@dataclass(frozen=True)
class WordOrder:
    classifier: Classifier

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        cases = []
        for example in examples:
            ranks: dict[int, int] = {}
            for words in example.origins:
                rank = len(set(ranks.values()))
                for word in words:
                    ranks.setdefault(word, rank)
            for i, j in combinations(sorted(ranks), 2):
                if step := ranks[j] - ranks[i]:
                    cases.append((example.source, i, j, (abs(step) > 1) + SWAPPED_TOUCHING * (step < 0)))
        cases = [cases[row] for row in even_sample(len(cases), MOST_CASES).tolist()]
        return cls(Classifier.fit([_features(*case[:3]) for case in cases], [case[3] for case in cases], 4))

    def judge(self, source: Source) -> tuple[Floats, Floats]:
        """Two tables of (words, words), in log odds.

        The first is what it costs to put one word before another, and is 0 for the likelier order. The
        second is what is gained if the other word then follows at once.
        """
        size = len(source.words)
        before, touching = np.zeros((2, size, size))
        if places := list(combinations(range(size), 2)):
            logits = self.classifier.logits([_features(source, i, j) for i, j in places])
            left, right = np.array(places).T
            kept = np.logaddexp(logits[:, KEPT_TOUCHING], logits[:, KEPT_APART])
            swapped = np.logaddexp(logits[:, SWAPPED_TOUCHING], logits[:, SWAPPED_APART])
            # With nothing learnt, the source's order stays.
            odds = kept - swapped + 0.1
            before[left, right], before[right, left] = np.minimum(odds, 0), np.minimum(-odds, 0)
            touching[left, right] = logits[:, KEPT_TOUCHING] - kept
            touching[right, left] = logits[:, SWAPPED_TOUCHING] - swapped
        return before, touching


def _features(source: Source, i: int, j: int) -> Features:
    words, gaps = source.padded, source.gaps
    left, right = words[i], words[j]
    distance = min(j - i, 4)
    between = [gap for gap in gaps[i + 1 : j + 1] if gap] + [w for w in words[i + 1 : j] if not w.isalnum()]
    divider = between[0] if between else ""
    divided = bool(between)
    closes = bool(gaps[j + 1]) or not words[j + 1].isalnum()
    return (
        (0, divider, distance),
        (1, left, divided),
        (2, right, divided),
        (3, left, right),
        (4, left[-2:], divided, distance > 1, closes),
        (5, right[-2:], divided, distance > 1, closes),
        (6, left[-3:], right[-3:], divided),
        (7, left, closes, distance > 1),
        (8, right, closes, distance > 1),
        (9, words[i + 1], distance > 1, divided),
        (10, words[j - 1], distance > 1, divided),
        (11, words[j + 1], divided),
        (12, words[i - 1], divided),
        (13, i == 0, closes, distance, divided),
    )
