"""Weight co-occurrence counts by how much more often two words meet than chance would have it."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from termloom_models.method import Association
from termloom_models.numerics.arrays import Floats, Sparse


def associate(counts: Sparse, context_totals: Floats, measure: Association) -> Sparse:
    """Weights of the shape of `counts` (terms, context words). Words that avoid a term get none.

    Args:
        context_totals: How often each context word stands in any window of the corpus.
    """
    cells = counts.tocoo()
    total = max(float(context_totals.sum()), 1.0)
    # The contingency table: both, only the term, only the context word, neither.
    a = cells.data.astype(np.float64)
    b = counts.sum(axis=1)[cells.row] - a
    c = np.maximum(context_totals[cells.col] - a, 0)
    d = np.maximum(total - a - b - c, 0)
    if measure == "occ":
        weights = a
    elif measure == "pmi":
        weights = np.log(a * total / ((a + b) * (a + c)))
    elif measure == "odds":
        weights = np.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)))
    else:
        cells_sum = sum(xlogy(n, n) for n in (a, b, c, d, a + b + c + d))
        weights = (cells_sum - sum(xlogy(n, n) for n in (a + b, a + c, b + d, c + d))) * (a * d > b * c)
    kept = weights > 0
    return sparse.csr_array(
        (weights[kept].astype(np.float32), (cells.row[kept], cells.col[kept])), counts.shape
    )
