"""Multinomial logistic regression on named features, trained with AdaGrad in a fixed order."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Floats, slices

Features = Sequence[Hashable]

PASSES = 4
STEPS_PER_PASS = 40
RATE = 0.25
DAMPING = 0.3


class Classifier:
    def __init__(self, cases: Sequence[Features], labels: Sequence[int], classes: int) -> None:
        """Every case has equally many features."""
        numbers: dict[Hashable, int] = defaultdict(count(1).__next__)
        table = np.array([[numbers[feature] for feature in case] for case in cases], np.int32)
        self._numbers = dict(numbers)
        # Row 0 stays zero, and stands for every unseen feature.
        self._weights = np.zeros((len(numbers) + 1, classes), np.float32)
        squares = np.full_like(self._weights, DAMPING)
        order = np.random.default_rng(0).permutation(len(cases))
        answers, steps = np.array(labels), []
        for block in slices(len(cases), len(cases) // STEPS_PER_PASS + 1):
            rows = table[order[block]]
            used, columns = np.unique(rows.ravel(), return_inverse=True)
            starts = np.arange(0, rows.size + 1, rows.shape[1])
            design = sparse.csr_array((np.ones(rows.size, np.float32), columns, starts))
            steps.append((used, design, design.T, answers[order[block]]))
        for used, design, transposed, right in steps * PASSES:
            errors = np.exp(log_softmax(design @ self._weights[used]))
            errors[np.arange(len(right)), right] -= 1
            gradient = transposed @ errors
            squares[used] += gradient * gradient
            self._weights[used] -= RATE * gradient / np.sqrt(squares[used])

    def logits(self, cases: Sequence[Features]) -> Floats:
        """(cases, classes). The logits of the parts of a case add up to those of the whole."""
        number = self._numbers.get
        sums: Floats = self._weights[
            np.array([[number(feature, 0) for feature in case] for case in cases])
        ].sum(1)
        return sums


def log_softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    shifted = logits - logits.max(-1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return logs
