"""Prototype vector projection (PVP), from Bollegala, Kontonatsios and Ananiadou (2015)."""

import numpy as np
from scipy import linalg

from termloom_models.numerics.arrays import Floats, Ints, Sparse


def choose_prototypes(vectors: Sparse, count: int) -> Ints:
    """The rows that PVP takes as prototypes, in order, from non-negative vectors (terms, features).

    The paper repeatedly takes the vector that shares most features with the centroid of those left.
    Without negative values, the centroid has every feature of every vector left, so that one sort
    by the number of features gives the same order.
    """
    return np.argsort(-np.diff(vectors.indptr), kind="stable")[:count]


def orthonormaliser(prototypes: Sparse, ridge: float) -> Floats:
    """The matrix B, (prototypes, prototypes), for which `vectors @ prototypes.T @ B` is the projection.

    This is Gram–Schmidt by a Cholesky factor, which lets the prototypes stay sparse. The ridge keeps
    it stable when some prototypes depend on others.
    """
    gram = (prototypes @ prototypes.T).toarray().astype(np.float64)
    identity = np.eye(len(gram))
    factor = linalg.cholesky(gram + ridge * identity)
    basis: Floats = linalg.solve_triangular(factor, identity).astype(np.float32)
    return basis
