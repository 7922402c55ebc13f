"""Partial least squares regression (PLSR), in a form that is fast with hundreds of components."""

import numpy as np
from scipy.linalg import eigh

from termloom_models.numerics.arrays import Floats


def fit_plsr(x: Floats, y: Floats, components: int, ridge: float) -> tuple[Floats, Floats]:
    """Map two spaces into one, where `x @ x_map` predicts `y @ y_map`.

    All weights come from one singular value decomposition of XᵀY, in place of one deflation per
    component. The target scores are whitened, so that frequent pieces do not rule the cosine, and then
    regressed on the source scores.

    Args:
        x: Source vectors, (pairs, p).
        y: Their translations, (pairs, q).

    Returns:
        x_map (p, k) and y_map (q, k), where k is at most `components`.
    """
    x_weights, y_weights = _singular_vectors(x.T @ y, components)
    x_scores, y_scores = x @ x_weights, y @ y_weights
    penalty = ridge * np.eye(x_weights.shape[1], dtype=x.dtype)
    whitener = np.linalg.inv(np.linalg.cholesky(y_scores.T @ y_scores + penalty)).T
    coefficients = np.linalg.solve(x_scores.T @ x_scores + penalty, x_scores.T @ y_scores @ whitener)
    return x_weights @ coefficients, y_weights @ whitener


def _singular_vectors(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The leading left and right vectors, by the smaller eigenproblem: a third of the time of an SVD."""
    squares, right = eigh(matrix.T @ matrix, driver="evd", check_finite=False)
    kept = np.flatnonzero(squares > max(squares[-1] * 1e-7, 1e-12))[::-1][:count]
    return matrix @ right[:, kept] / np.sqrt(squares[kept]), right[:, kept]
