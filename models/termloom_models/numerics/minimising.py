"""Fitting weights by L-BFGS."""

from collections.abc import Callable

from termloom_models.numerics.arrays import Floats

# From weights to their loss and its gradient.
Loss = Callable[[Floats], tuple[float, Floats]]


def minimise(loss: Loss, start: Floats, **settings: object) -> Floats:
    """The settings are those of `scipy.optimize.minimize`."""
    # Imported here, since updates and rankings fit nothing, and the import is slow.
    from scipy.optimize import minimize

    best: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", **settings).x
    return best
