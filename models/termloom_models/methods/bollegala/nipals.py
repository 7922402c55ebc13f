"""Partial least squares regression by two-block NIPALS, as Bollegala et al. (2015) use it.

It finds one component at a time, so it suits a few of them. `plsr.py` has a form for hundreds.
"""

from dataclasses import dataclass

import numpy as np

from termloom_models.numerics.arrays import Floats

MAX_ITERATIONS = 500
TOLERANCE = 1e-5
# A covariance below this share of the first one is rounding error: the data has no more components.
EXHAUSTED = 1e-5


@dataclass(frozen=True)
class CrossLingualMap:
    """The paper's M, kept as its two thin factors.

    Attributes:
        x_mean, y_mean: (p,) and (q,).
        rotations: From centred source vectors to their scores, (components, p).
        y_loadings: From scores to centred target vectors, (components, q).
    """

    x_mean: Floats
    y_mean: Floats
    rotations: Floats
    y_loadings: Floats

    def predict(self, x: Floats) -> Floats:
        """M·x: (terms, p) to (terms, q). Unlike BLAS, einsum rounds a row the same in any batch."""
        scores = np.einsum("tp,cp->tc", x - self.x_mean, self.rotations)
        predicted: Floats = np.einsum("tc,cq->tq", scores, self.y_loadings) + self.y_mean
        return predicted


def fit_nipals(x: Floats, y: Floats, components: int) -> CrossLingualMap:
    """Regress y (pairs, q) on x (pairs, p), both centred and neither scaled.

    NIPALS only ever needs XᵀY, so that is deflated in place of X and Y, with the same result.
    """
    x_mean, y_mean = x.mean(axis=0), y.mean(axis=0)
    x = x - x_mean
    covariance = x.T @ (y - y_mean)
    floor = EXHAUSTED * np.linalg.norm(covariance)
    rotations, x_loadings, y_loadings = (np.zeros((components, side.shape[1]), x.dtype) for side in (x, x, y))
    for component in range(components):
        if np.linalg.norm(covariance) <= floor:
            break
        weights = _leading_direction(covariance)
        # On the original X, this gives the scores that the weights give on the deflated X.
        rotations[component] = weights - (x_loadings @ weights) @ rotations
        scores = x @ rotations[component]  # λ
        squared_length = scores @ scores
        x_loadings[component] = scores @ x / squared_length  # p
        y_loadings[component] = weights @ covariance / squared_length  # q
        covariance -= np.outer(squared_length * x_loadings[component], y_loadings[component])
    return CrossLingualMap(x_mean, y_mean, rotations, y_loadings)


def _leading_direction(covariance: Floats) -> Floats:
    """The inner loop of NIPALS: go back and forth between the blocks until the unit weights (p,) settle."""
    weights: Floats = covariance[:, np.linalg.norm(covariance, axis=0).argmax()]
    for _ in range(MAX_ITERATIONS):
        previous = weights / np.linalg.norm(weights)
        weights = covariance @ (previous @ covariance)
        weights /= np.linalg.norm(weights)
        if np.linalg.norm(weights - previous) < TOLERANCE:
            break
    return weights
