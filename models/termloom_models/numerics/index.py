"""The targets' vectors, searched either exactly or through an inverted index."""

from functools import cached_property

import numpy as np

from termloom_models.numerics.arrays import Floats, Ints, Sparse, best_columns, padded, slices
from termloom_models.numerics.matrices import inner_products

# The exact search takes time in proportion to the number of targets, for every term.
MAX_EXACT_TARGETS = 30_000
SEARCH_BLOCK = 64
# How many entries of the inverted index one query may read.
MAX_POSTINGS = 8000


def is_large(target_count: int) -> bool:
    return target_count > MAX_EXACT_TARGETS


class Index:
    """Attributes:
    vectors: (targets, pieces).
    """

    def __init__(self, vectors: Sparse, factors: tuple[Sparse, Sparse] | None = None) -> None:
        """The product of the `factors` stands in for the vectors in `search`, since they have fewer cells."""
        self.vectors, self._factors = vectors, factors

    def search(self, queries: Sparse) -> Floats:
        """The inner products of a small block of queries with all targets: (queries, targets)."""
        if self._factors is None:
            return inner_products(queries, self.vectors)
        makeup, parts = self._factors
        products: Floats = (makeup @ inner_products(queries, parts).T).T
        return products

    def probe(self, queries: Sparse) -> Sparse:
        """As `search`, by each query's most telling pieces alone, in a time that the lexicon hardly affects.

        A piece tells more the heavier it is in the query, and the fewer targets have it.
        """
        costs = np.diff(self._postings.indptr)[queries.indices]
        rows = np.repeat(np.arange(queries.shape[0]), np.diff(queries.indptr))
        order = np.lexsort((queries.indices, costs / (queries.data**2 + 1e-12), rows))
        spent = np.cumsum(costs[order]) - costs[order]
        spent_by_query = spent - spent[queries.indptr[rows]]
        affordable = queries.copy()
        affordable.data[order[spent_by_query >= MAX_POSTINGS]] = 0
        affordable.eliminate_zeros()
        return affordable @ self._postings

    def nearest(self, queries: Sparse, count: int) -> tuple[Ints, Floats]:
        """Each query's best rows and their inner products, best first: both (queries, at most `count`)."""
        blocks = [self._nearest(queries[block], count) for block in slices(queries.shape[0], SEARCH_BLOCK)]
        rows, products = zip(*blocks, strict=True)
        return np.vstack(rows), np.vstack(products)

    def _nearest(self, queries: Sparse, count: int) -> tuple[Ints, Floats]:
        if is_large(self.vectors.shape[0]):
            products, rows = padded(self.probe(queries), count)
        else:
            products = np.ascontiguousarray(self.search(queries))
            rows = np.broadcast_to(np.arange(products.shape[1], dtype=np.int32), products.shape)
        best = best_columns(products - np.arange(products.shape[1], dtype=np.float32) * 1e-9, count)
        return np.take_along_axis(rows, best, 1), np.take_along_axis(products, best, 1)

    @cached_property
    def _postings(self) -> Sparse:
        return self.vectors.T.tocsr()
