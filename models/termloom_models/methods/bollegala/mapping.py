"""The map from one language to the other: partial least squares regression, fitted by scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from termloom_models.numerics.arrays import Floats, even_sample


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

    @classmethod
    def fit(cls, x: Floats, y: Floats, components: int) -> Self:
        """Regress y (pairs, q) on x (pairs, p), both centred and neither scaled."""
        # Imported here, since a stored model can rank without scikit-learn and its slow import.
        from sklearn.cross_decomposition import PLSRegression

        # Components beyond the rank of x would be fitted to rounding errors.
        components = min(components, int(np.linalg.matrix_rank(x[even_sample(len(x), 200)] - x[0])))
        if components == 0:
            return cls(x.mean(axis=0), y.mean(axis=0), np.zeros_like(x[:1]), np.zeros_like(y[:1]))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "y residual is constant|Maximum number of iterations")
            fitted = PLSRegression(components, scale=False).fit(x, y)
        factors = (
            factor.T.astype(x.dtype, order="C") for factor in (fitted.x_rotations_, fitted.y_loadings_)
        )
        return cls(x.mean(axis=0), y.mean(axis=0), *factors)

    def predict(self, x: Floats) -> Floats:
        """M·x: (terms, p) to (terms, q). Unlike BLAS, einsum rounds a row the same in any batch."""
        scores = np.einsum("tp,cp->tc", x - self.x_mean, self.rotations)
        predicted: Floats = np.einsum("tc,cq->tq", scores, self.y_loadings) + self.y_mean
        return predicted
