"""The four word spaces of Hazem and Morin (2016), in which a source term is compared with every target."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from scipy import linalg, sparse

from termloom_models.method import Association
from termloom_models.methods.word_spaces.contexts import BilingualContexts
from termloom_models.numerics.arrays import (
    Arrays,
    Floats,
    Ints,
    Mask,
    Sparse,
    even_sample,
    nest,
    slices,
    unnest,
)
from termloom_models.numerics.matrices import from_arrays, to_arrays, unit_rows

BEST_ASSOCIATION: dict[str, Association] = {"standard": "ll", "lsa": "odds", "pca": "pmi", "ica": "occ"}
TERMS_AT_ONCE = 128
# A hub is a target that is near to many sources. It loses a share of its similarity to the nearest of them.
HUB_NEIGHBOURS = 10
HUB_PENALTY = 0.5
MAX_HUB_SOURCES = 5000
MAX_FITTED_VECTORS = 20_000
EXTRA_DIRECTIONS = 20
POWER_ITERATIONS = 3
# Whitened in as many dimensions as there are terms, all terms would be equally far apart.
TERMS_PER_WHITENED_DIMENSION = 4


class Space(ABC):
    """Its state is all that it holds: the vectors, which of them are empty, and perhaps `hubness`."""

    def __init__(self, state: Arrays) -> None:
        self.state = state

    @abstractmethod
    def _compare(self, rows: Ints) -> Floats:
        """(rows, targets), from 0 to 1."""

    def similarities(self, rows: Ints) -> Floats:
        """Of a block of sources: (rows, targets), from 0 to 1, and 0 where either vector is empty."""
        scores = self._compare(rows)
        if "hubness" in self.state:
            scores = (scores + HUB_PENALTY * (1 - self.state["hubness"])) / (1 + HUB_PENALTY)
        comparable: Mask = np.outer(self.state["has_source"][rows], self.state["has_target"])
        return np.where(comparable, scores, 0).astype(np.float32)

    def without_hubs(self) -> Self:
        """The same space, in which the targets that suit many sources score less."""
        sample = even_sample(len(self.state["has_source"]), MAX_HUB_SOURCES)
        nearest = np.zeros((HUB_NEIGHBOURS, len(self.state["has_target"])), np.float32)
        for block in slices(len(sample), TERMS_AT_ONCE):
            scores = np.vstack([nearest, self.similarities(sample[block])])
            nearest = np.partition(scores, -HUB_NEIGHBOURS, axis=0)[-HUB_NEIGHBOURS:]
        return type(self)(self.state | {"hubness": nearest.mean(axis=0)})


class StandardSpace(Space):
    """One dimension for each context word, and the weighted Jaccard index: Σ min / Σ max."""

    @cached_property
    def _vectors(self) -> tuple[Sparse, Sparse]:
        """(sources, words) and (words, targets)."""
        return from_arrays(unnest("sources", self.state)), from_arrays(
            unnest("targets", self.state)
        ).T.tocsr()

    def _compare(self, rows: Ints) -> Floats:
        sources, by_word = self._vectors
        shared = np.zeros((len(rows), by_word.shape[1]))
        for place, row in enumerate(rows):
            cells = slice(sources.indptr[row], sources.indptr[row + 1])
            targets = by_word[sources.indices[cells]]
            minima = np.minimum(targets.data, np.repeat(sources.data[cells], np.diff(targets.indptr)))
            shared[place] = np.bincount(targets.indices, minima, by_word.shape[1])
        # Both vectors sum to 1, so their maxima and minima together sum to 2.
        indices: Floats = shared / (2 - shared)
        return indices


class ReducedSpace(Space):
    """A few hundred dimensions, and the Euclidean distance between vectors of length 1."""

    @cached_property
    def _targets(self) -> Floats:
        # In float64, so that the size of a block does not show in the ranks.
        return self.state["targets"].astype(np.float64)

    def _compare(self, rows: Ints) -> Floats:
        cosines = self.state["sources"][rows] @ self._targets.T
        distances: Floats = np.sqrt(np.clip(2 - 2 * cosines, 0, 4))
        return 1 - distances / 2


def build_space(
    name: str,
    contexts: BilingualContexts,
    measure: Association | None,
    dimensions: int,
    both_ways: bool = False,
) -> Space:
    """The reduced spaces always see the context words of both languages, and `standard` if `both_ways`."""
    measure = measure or BEST_ASSOCIATION[name]
    sources, targets = contexts.vectors(measure, both_ways or name != "standard")
    state = {"has_source": np.diff(sources.indptr) > 0, "has_target": np.diff(targets.indptr) > 0}
    if name == "standard":
        return StandardSpace(
            state | nest("sources", to_arrays(sources)) | nest("targets", to_arrays(targets))
        )
    joint = sparse.vstack([sources, targets], format="csr")
    if measure in ("occ", "ll"):
        # These grow with frequency, and a few large weights would decide every distance.
        joint = joint.sqrt()
    reduced = reduce(unit_rows(joint), name, dimensions)
    reduced /= np.maximum(np.linalg.norm(reduced, axis=1, keepdims=True), 1e-9)
    return ReducedSpace(
        state | {"sources": reduced[: sources.shape[0]], "targets": reduced[sources.shape[0] :]}
    )


def restore_space(name: str, state: Arrays) -> Space:
    return StandardSpace(state) if name == "standard" else ReducedSpace(state)


def reduce(vectors: Sparse, name: str, dimensions: int) -> Floats:
    """(terms, words) to (terms, at most `dimensions`). LSA projects, PCA centres first, and ICA whitens too.

    ICA would go on to rotate the whitened vectors. That changes no distance, so it is left out.
    """
    sample = vectors[even_sample(vectors.shape[0], MAX_FITTED_VECTORS)]
    if name == "ica":
        dimensions = min(dimensions, max(sample.shape[0] // TERMS_PER_WHITENED_DIMENSION, 2))
    mean = np.zeros(vectors.shape[1], np.float32) if name == "lsa" else sample.mean(axis=0)
    directions, spreads = _principal_directions(sample, mean, dimensions)
    reduced: Floats = vectors @ directions - mean @ directions
    return reduced / spreads if name == "ica" else reduced


def _principal_directions(vectors: Sparse, mean: Floats, count: int) -> tuple[Floats, Floats]:
    """A randomised SVD of `vectors - mean`, which stays sparse: (words, count) and the singular values."""

    def times(right: Floats) -> Floats:
        product: Floats = vectors @ right - mean @ right
        return product

    width = min(count + EXTRA_DIRECTIONS, *vectors.shape)
    basis: Floats = np.random.default_rng(0).standard_normal((vectors.shape[1], width), np.float32)
    for _ in range(POWER_ITERATIONS):
        left = times(basis)
        basis = linalg.qr(vectors.T @ left - np.outer(mean, left.sum(axis=0)), mode="economic")[0]
    projected = times(basis).astype(np.float64)
    squares, rotation = linalg.eigh(projected.T @ projected)
    # Whitening would blow up the rounding errors in a direction without spread.
    kept = np.flatnonzero(squares > 1e-6)[::-1][:count]
    return basis @ rotation[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)
