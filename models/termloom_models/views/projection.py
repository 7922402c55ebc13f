"""Projection: character n-grams, reduced by PVP and carried into the other language by PLSR."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np

from termloom_models.numerics.arrays import Arrays, Floats, Ints, Sparse, even_sample, slices
from termloom_models.numerics.matrices import inner_products, unit_rows
from termloom_models.numerics.plsr import fit_plsr
from termloom_models.numerics.pvp import choose_prototypes, orthonormaliser
from termloom_models.text.vocabulary import Vocabulary
from termloom_models.views.base import Growth, View

PROTOTYPES = 1000
COMPONENTS = 400
GRAM_RIDGE = 0.05
REGRESSION_RIDGE = 0.5
# A map of this size gains little from more pairs.
MAX_PAIRS = 10_000
TARGETS_AT_ONCE = 4096


class ProjectionView(View):
    """The cosine between a source term's predicted translation and each target."""

    features: ClassVar = {"cosine": 2.0, "source_reach": 0.0, "target_reach": 0.0}

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._source_vectors = unit_rows(vocabulary.sources.binary, vocabulary.source_idf)
        self._target_vectors = unit_rows(vocabulary.targets.binary, vocabulary.target_idf)
        self._choose(_prototypes(self._source_vectors), _prototypes(self._target_vectors))
        self._adopt(*(np.zeros((p.shape[0], 1)) for p in (self._source_prototypes, self._target_prototypes)))

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        used = even_sample(len(sources), MAX_PAIRS)
        source_basis = orthonormaliser(self._source_prototypes, GRAM_RIDGE)
        target_basis = orthonormaliser(self._target_prototypes, GRAM_RIDGE)
        x = _overlaps(self._source_vectors[sources[used]], self._source_prototypes) @ source_basis
        y = _overlaps(self._target_vectors[targets[used]], self._target_prototypes) @ target_basis

        def learn(weights: Floats) -> View:
            kept = weights[used] > 0
            scale = np.sqrt(weights[used][kept, None])
            x_map, y_map = fit_plsr(x[kept] * scale, y[kept] * scale, COMPONENTS, REGRESSION_RIDGE)
            return self.restored({"source_map": source_basis @ x_map, "target_map": target_basis @ y_map})

        return learn

    def extended(self, state: Arrays, growth: Growth) -> View:
        """A few more pairs would hardly move the maps, which stay as long as their prototypes do."""
        rows = {
            "source_rows": growth.source_rows[state["source_rows"]],
            "target_rows": growth.target_rows[state["target_rows"]],
        }
        if any((each < 0).any() for each in rows.values()):
            return super().extended(state, growth)
        return self.restored(state | rows)

    def search(self, terms: Sequence[str]) -> Floats:
        return (self._targets @ self._embed(terms)[0].T).T

    def probe(self, terms: Sequence[str]) -> None:
        """Dense vectors have no inverted index, and the piece views find nearly all that these would."""

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        sources, reach = self._embed(terms)
        cosines = [self._targets[row] @ source for source, row in zip(sources, candidates, strict=True)]
        source_reach = np.broadcast_to(reach[:, None], candidates.shape)
        return np.stack([np.array(cosines), source_reach, self._target_reach[candidates]], axis=2)

    def state(self) -> Arrays:
        return {
            "source_map": self._source_map.astype(np.float16),
            "target_map": self._target_map.astype(np.float16),
            "source_rows": self._source_rows,
            "target_rows": self._target_rows,
        }

    def restored(self, state: Arrays) -> Self:
        view = copy(self)
        if "source_rows" in state:
            view._choose(state["source_rows"], state["target_rows"])
        view._adopt(state["source_map"], state["target_map"])
        return view

    def _choose(self, source_rows: Ints, target_rows: Ints) -> None:
        self._source_rows, self._source_prototypes = source_rows, self._source_vectors[source_rows]
        self._target_rows, self._target_prototypes = target_rows, self._target_vectors[target_rows]

    def _adopt(self, source_map: Floats, target_map: Floats) -> None:
        # Rounded to the precision of the model file, so that saving changes no score.
        self._source_map = source_map.astype(np.float16).astype(np.float64)
        self._target_map = target_map.astype(np.float16).astype(np.float32)
        piece_map = self._target_prototypes.T @ self._target_map
        count = self._target_vectors.shape[0]
        self._targets = np.empty((count, piece_map.shape[1]), np.float32)
        self._target_reach = np.empty(count, np.float32)
        for block in slices(count, TARGETS_AT_ONCE):
            points = self._target_vectors[block] @ piece_map
            self._targets[block], self._target_reach[block] = _directions(points)

    def _embed(self, terms: Sequence[str]) -> tuple[Floats, Floats]:
        vectors = unit_rows(self._vocabulary.split(terms).binary, self._vocabulary.source_idf)
        return _directions(_overlaps(vectors, self._source_prototypes) @ self._source_map)


def _prototypes(vectors: Sparse) -> Ints:
    """PVP prefers long terms, which are much alike. Choosing among an even sample keeps them varied."""
    step = max(1, vectors.shape[0] // (2 * PROTOTYPES))
    return step * choose_prototypes(vectors[::step], PROTOTYPES)


def _overlaps(vectors: Sparse, prototypes: Sparse) -> Floats:
    return np.vstack([inner_products(vectors[block], prototypes) for block in slices(vectors.shape[0], 128)])


def _directions(points: Floats) -> tuple[Floats, Floats]:
    """Unit vectors (points, k) and the lengths that they had (points,).

    On a grid of 1/1024, inner products are exact in float32. They then do not depend on the order in
    which BLAS adds, which varies with the number of terms asked for.
    """
    lengths = np.linalg.norm(points, axis=1)
    grid = np.rint(points * (1024 / np.maximum(lengths, 1e-9))[:, None])
    return grid.astype(np.float32) / 1024, lengths.astype(np.float32)
