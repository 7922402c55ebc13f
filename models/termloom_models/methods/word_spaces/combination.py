"""Combine word spaces by weighted scores or ranks, and choose the weights on known pairs."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np
from scipy.stats import rankdata

from termloom_models.methods.word_spaces.spaces import TERMS_AT_ONCE, Space
from termloom_models.numerics.arrays import Floats, Ints, slices

Weights = dict[str, float]

WEIGHT_STEPS = 10
# Fewer pairs would choose the weights by chance.
MIN_HELD_OUT = 20


class Opinions:
    """What each space makes of a block of sources. All arrays are (sources, targets)."""

    def __init__(self, spaces: Mapping[str, Space], rows: Ints) -> None:
        self.scores = {name: space.similarities(rows) for name, space in spaces.items()}

    @cached_property
    def ranks(self) -> dict[str, Floats]:
        return {name: rankdata(-scores, axis=1).astype(np.float32) for name, scores in self.scores.items()}

    def combined(self, weights: Weights) -> Floats:
        """From 0 to 1. Jaccard indices and distances have no common scale, so they meet as ranks."""
        if "standard" not in weights or len(weights) == 1:
            return _weighted_sum(self.scores, weights)
        return (self.scores["standard"] > 0) / _weighted_sum(self.ranks, weights)


def choose_weights(spaces: Mapping[str, Space], held_out: Ints, use_all: bool) -> Weights:
    """Those with the best mean reciprocal rank on pairs of a source's and a target's row, (pairs, 2).

    Args:
        use_all: Whether each space must have a weight. If not, those without one are left out.
    """
    if len(held_out) < MIN_HELD_OUT:
        return dict.fromkeys(spaces, 1 / len(spaces)) if use_all else {"standard": 1.0}
    choices = _all_weights(list(spaces), least=int(use_all))
    merits = np.zeros(len(choices))
    for block in slices(len(held_out), TERMS_AT_ONCE):
        rows, answers = held_out[block].T
        opinions = Opinions(spaces, rows)
        for number, weights in enumerate(choices):
            scores = opinions.combined(weights)
            ranks = (scores >= scores[np.arange(len(rows)), answers, None]).sum(axis=1)
            merits[number] += (1 / ranks).sum()
    return choices[int(merits.argmax())]


def _all_weights(names: Sequence[str], least: int) -> list[Weights]:
    """The ways to share out the steps, the most even first, so that it wins a tie."""
    counts = product(range(least, WEIGHT_STEPS + 1), repeat=len(names))
    shares = sorted((steps for steps in counts if sum(steps) == WEIGHT_STEPS), key=max)
    return [{name: n / WEIGHT_STEPS for name, n in zip(names, steps, strict=True) if n} for steps in shares]


def _weighted_sum(arrays: Mapping[str, Floats], weights: Weights) -> Floats:
    return np.asarray(sum(weight * arrays[name] for name, weight in weights.items()))
