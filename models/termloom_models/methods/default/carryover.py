"""What a training hands on to the updates that follow it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from termloom_models.methods.default.cross_fitting import WeightedPairs
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, nest, unnest


@dataclass(frozen=True)
class Carryover:
    """Attributes:
    pairs: What the views learnt from. The first `Report.seed_pairs` are the seeds, and the rest guesses.
    affinity: The blend's log odds for each stored candidate, (sources, width).
    expected: Its probability after the competition, when the forest last judged its term.
    is_settled: For each source, whether its concept has a target.
    seeds_at_full_run: How many seed pairs the blend and the forest were fitted with, as a scalar.
    """

    pairs: WeightedPairs
    affinity: Floats
    expected: Floats
    is_settled: Mask
    seeds_at_full_run: Ints

    @classmethod
    def of(
        cls,
        pairs: WeightedPairs,
        affinity: Floats,
        expected: Floats,
        is_settled: Mask,
        seeds_at_full_run: int,
    ) -> Self:
        """At the precision of the model file, so that saving changes no update."""
        halves = affinity.astype(np.float16), expected.astype(np.float16)
        return cls(pairs, *halves, is_settled, np.array(seeds_at_full_run))

    def state(self) -> Arrays:
        arrays = {name: value for name, value in vars(self).items() if name != "pairs"}
        return arrays | nest("pairs", vars(self.pairs))

    @classmethod
    def restore(cls, state: Arrays) -> Self:
        arrays = {name: array for name, array in state.items() if "." not in name}
        return cls(WeightedPairs(**unnest("pairs", state)), **arrays)
