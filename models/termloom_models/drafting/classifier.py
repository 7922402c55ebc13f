"""Multinomial logistic regression on named features, trained with AdaGrad in a fixed order."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat
from typing import Self

import numpy as np
from scipy import sparse

from termloom_models.archive import packed, unpacked
from termloom_models.numerics.arrays import Arrays, Floats, Ints, slices

# Each feature is a tuple of JSON values.
Features = Sequence[tuple[Hashable, ...]]

PASSES = 4
STEPS_PER_PASS = 40
RATE = 0.25
DAMPING = 0.3
# Weights are kept as whole multiples of this. Most are then zero, and take no room in a file.
UNIT = 1 / 64


@dataclass(frozen=True)
class Classifier:
    """Attributes:
    features: All that were seen, `packed`.
    weights: In units, (1 + features, classes). Row 0 is zero, and stands for every unseen feature.
    """

    features: Ints
    weights: Ints

    @classmethod
    def fit(cls, cases: Sequence[Features], labels: Sequence[int], classes: int) -> Self:
        """Every case has equally many features."""
        numbers: dict[Hashable, int] = defaultdict(count(1).__next__)
        table = np.array([[numbers[feature] for feature in case] for case in cases], np.int32)
        weights = np.zeros((len(numbers) + 1, classes), np.float32)
        squares = np.full_like(weights, DAMPING)
        order = np.random.default_rng(0).permutation(len(cases))
        answers, steps = np.array(labels), []
        for block in slices(len(cases), len(cases) // STEPS_PER_PASS + 1):
            rows = table[order[block]]
            used, columns = np.unique(rows.ravel(), return_inverse=True)
            starts = np.arange(0, rows.size + 1, rows.shape[1])
            design = sparse.csr_array((np.ones(rows.size, np.float32), columns, starts))
            steps.append((used, design, design.T, answers[order[block]]))
        for used, design, transposed, right in steps * PASSES:
            errors = np.exp(log_softmax(design @ weights[used]))
            errors[np.arange(len(right)), right] -= 1
            gradient = transposed @ errors
            squares[used] += gradient * gradient
            weights[used] -= RATE * gradient / np.sqrt(squares[used])
        return cls(packed(list(numbers)), np.rint(weights / UNIT).astype(np.int16))

    def logits(self, cases: Sequence[Features]) -> Floats:
        """(cases, classes). The logits of the parts of a case add up to those of the whole."""
        rows = np.fromiter(map(self._numbers.get, chain.from_iterable(cases), repeat(0)), np.intp)
        # Feature by feature, since NumPy adds up long rows much faster than short ones.
        sums = self.weights.take(rows.reshape(len(cases), -1).T, axis=0).sum(axis=0, dtype=np.int16)
        logits: Floats = sums * np.float32(UNIT)
        return logits

    def state(self) -> Arrays:
        return {"features": self.features, "weights": self.weights}

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return dict(zip(map(tuple, unpacked(self.features)), count(1)))


def log_softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    shifted = logits - logits.max(-1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return logs
