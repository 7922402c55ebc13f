"""The ways in which Bollegala et al. (2015) make feature vectors smaller: PVP and its baselines."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy import linalg

from termloom_models.method import Reduction
from termloom_models.numerics.arrays import Arrays, Floats, Sparse, nest, unnest
from termloom_models.numerics.matrices import from_arrays, to_arrays
from termloom_models.numerics.pvp import choose_prototypes, orthonormaliser

# A prototype that depends on earlier ones gives a coordinate near zero, in place of a division by zero.
RIDGE = 1e-4
NMF_ITERATIONS = 50
TINY = 1e-9


class Reducer(ABC):
    """A fitted reduction. Its state is all that it holds."""

    def __init__(self, state: Arrays) -> None:
        self.state = state

    @abstractmethod
    def reduce(self, vectors: Sparse) -> Floats:
        """(terms, features) to float32 (terms, dimensions)."""


class Unreduced(Reducer):
    def reduce(self, vectors: Sparse) -> Floats:
        dense: Floats = vectors.toarray()
        return dense


class Projection(Reducer):
    """Inner products with some directions: (features, dimensions).

    These are stored as sparse `anchors`, which are training vectors, and the `mixing` of them, if any.
    """

    @cached_property
    def _directions(self) -> Floats:
        anchors = from_arrays(unnest("anchors", self.state)).T.tocsr()
        directions: Floats = anchors @ self.state["mixing"] if "mixing" in self.state else anchors.toarray()
        return directions

    def reduce(self, vectors: Sparse) -> Floats:
        projected: Floats = vectors @ self._directions
        return projected


class ClippedProjection(Projection):
    def reduce(self, vectors: Sparse) -> Floats:
        return np.maximum(super().reduce(vectors), 0)


class Factorisation(Reducer):
    """NMF: a vector becomes its row of W in A ≈ WH, for the fitted `parts` Hᵀ (features, dimensions)."""

    @cached_property
    def _overlaps(self) -> Floats:
        parts = self.state["parts"].astype(np.float64)
        return parts.T @ parts

    def reduce(self, vectors: Sparse) -> Floats:
        # In float64, so that the size of the batch does not show after rounding.
        matches = vectors @ self.state["parts"]
        weights = np.ones(matches.shape)
        for _ in range(NMF_ITERATIONS):
            weights *= matches / (weights @ self._overlaps + TINY)
        return weights.astype(np.float32)


REDUCERS: dict[Reduction, type[Reducer]] = {
    "pvp": Projection,
    "l2": Projection,
    "svd": ClippedProjection,
    "nmf": Factorisation,
    "none": Unreduced,
}


def fit_reducer(vectors: Sparse, reduction: Reduction, dimensions: int, gram_schmidt: bool = True) -> Reducer:
    """Learn at most `dimensions` from non-negative float32 vectors, (terms, features)."""
    dimensions = min(dimensions, *vectors.shape)
    state: Arrays = {}
    match reduction:
        case "pvp":
            state = _on_prototypes(vectors[choose_prototypes(vectors, dimensions)], gram_schmidt)
        case "l2":
            longest = np.argsort(-vectors.power(2).sum(axis=1), kind="stable")[:dimensions]
            state = _on_prototypes(vectors[longest], gram_schmidt)
        case "svd":
            state = _on_singular_vectors(vectors, dimensions)
        case "nmf":
            state = {"parts": _non_negative_parts(vectors, dimensions)}
    return REDUCERS[reduction](state)


def _on_prototypes(prototypes: Sparse, gram_schmidt: bool) -> Arrays:
    state = nest("anchors", to_arrays(prototypes))
    if gram_schmidt:
        state["mixing"] = np.ascontiguousarray(orthonormaliser(prototypes, RIDGE))
    return state


def _on_singular_vectors(vectors: Sparse, dimensions: int) -> Arrays:
    """For A = UDVᵀ the directions are V = AᵀUD⁻¹, and U and D² come from the eigenproblem of AAᵀ."""
    squares, left = linalg.eigh((vectors @ vectors.T).toarray(), driver="evd", overwrite_a=True)
    kept = np.flatnonzero(squares > squares[-1] * 1e-6)[::-1][:dimensions]
    squares, left = squares[kept], left[:, kept]
    # Signs are arbitrary, yet decide what clipping removes. Keep the heavier side of each direction.
    left *= np.where((left * np.abs(left)).sum(axis=0) < 0, -1, 1)
    return nest("anchors", to_arrays(vectors)) | {"mixing": np.ascontiguousarray(left / np.sqrt(squares))}


def _non_negative_parts(vectors: Sparse, dimensions: int) -> Floats:
    """Hᵀ (features, dimensions), by Lee and Seung's multiplicative updates from a seeded random start."""
    rng = np.random.default_rng(0)
    weights, parts = (rng.random((size, dimensions), np.float32) for size in vectors.shape)
    for _ in range(NMF_ITERATIONS):
        for factor, other, data in (weights, parts, vectors), (parts, weights, vectors.T):
            factor *= (data @ other) / (factor @ (other.T @ other) + TINY)
            np.maximum(factor, TINY, out=factor)  # subnormal numbers would slow every product
    return parts
