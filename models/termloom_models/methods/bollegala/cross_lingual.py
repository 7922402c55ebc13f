"""The similarity measure of Bollegala et al. (2015): reduce, map, classify. Any non-negative features do."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from termloom_models.errors import TrainingError
from termloom_models.method import Method, Reduction
from termloom_models.methods.bollegala.mapping import CrossLingualMap
from termloom_models.methods.bollegala.pair_forest import PairForest
from termloom_models.methods.bollegala.reductions import REDUCERS, Reducer, fit_reducer
from termloom_models.model import Progress
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Sparse, nest, unnest
from termloom_models.numerics.forest import Trees

DIMENSIONS = 2000
COMPONENTS = 10


@dataclass(frozen=True)
class CrossLingualSimilarity:
    """The forest sees a pair as [source; M·source; target], all reduced. The order means nothing to it."""

    source_reducer: Reducer
    target_reducer: Reducer
    mapping: CrossLingualMap
    forest: PairForest

    @classmethod
    def fit(cls, sources: Sparse, targets: Sparse, pairs: Ints, method: Method, progress: Progress) -> Self:
        """From the seed terms' float32 feature vectors, and distinct pairs (seeds, 2) of their rows."""
        wrong_pairs = random_wrong_pairs(pairs, sources.shape[0], targets.shape[0])
        progress(0.05, "Reducing the features")
        source_reducer, target_reducer = (
            fit_reducer(side, method.reduction, DIMENSIONS, method.gram_schmidt)
            for side in (sources, targets)
        )
        x, y = source_reducer.reduce(sources), target_reducer.reduce(targets)
        progress(0.15, "Mapping one language to the other")
        mapping = CrossLingualMap.fit(x[pairs[:, 0]], y[pairs[:, 1]], COMPONENTS)
        forest = PairForest.grow(
            np.hstack([x, mapping.predict(x)]),
            y,
            np.vstack([pairs, wrong_pairs]),
            np.repeat([True, False], len(pairs)),
            lambda fraction: progress(0.2 + 0.8 * fraction, "Growing the forest"),
        )
        return cls(source_reducer, target_reducer, mapping, forest)

    def describe_sources(self, vectors: Sparse) -> Floats:
        """The source's part of a pair, [source; M·source]: (terms, source + target dimensions)."""
        reduced = self.source_reducer.reduce(vectors)
        return np.hstack([reduced, self.mapping.predict(reduced)])

    def state(self) -> Arrays:
        return (
            nest("source", self.source_reducer.state)
            | nest("target", self.target_reducer.state)
            | nest("mapping", vars(self.mapping))
            | nest("trees", vars(self.forest.trees))
        )

    @classmethod
    def restore(cls, reduction: Reduction, state: Arrays) -> Self:
        source, target = (REDUCERS[reduction](unnest(side, state)) for side in ("source", "target"))
        mapping = CrossLingualMap(**unnest("mapping", state))
        forest = PairForest(Trees(**unnest("trees", state)), len(mapping.x_mean) + len(mapping.y_mean))
        return cls(source, target, mapping, forest)


def random_wrong_pairs(pairs: Ints, sources: int, targets: int) -> Ints:
    """As many random pairs of a source's and a target's number as there are right ones, and none of those."""
    if len(pairs) == sources * targets:
        raise TrainingError(
            "The method “bollegala” needs at least two seed pairs with different sources and targets. "
            "Add some, or use the default method, which needs none."
        )
    rng, right = np.random.default_rng(0), pairs[:, 0].astype(np.int64) * targets + pairs[:, 1]
    cells = right.copy()
    while (is_right := np.isin(cells, right)).any():
        cells[is_right] = rng.integers(sources * targets, size=is_right.sum())
    return np.column_stack(np.divmod(cells, targets))
