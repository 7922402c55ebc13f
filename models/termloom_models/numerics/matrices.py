"""Sparse matrices with a row per term: making, scaling, multiplying and saving them."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, Sparse


def incidence(rows: Iterable[Iterable[int]], width: int) -> Sparse:
    """Ones in the listed columns of each row."""
    distinct = [sorted(set(row)) for row in rows]
    columns = np.fromiter(chain.from_iterable(distinct), np.int32)
    return runs(columns, np.fromiter(map(len, distinct), np.int32), width)


def runs(columns: Ints, lengths: Ints, width: int) -> Sparse:
    """Each row counts the next so many of the columns: (runs, width). Multiplying by it sums up each run."""
    bounds = np.append(0, np.cumsum(lengths)).astype(np.int32)
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns.astype(np.int32), bounds), (len(lengths), width))


def as_sets(counts: Sparse) -> Sparse:
    """Ones in place of the counts, which it overwrites."""
    counts.sum_duplicates()
    counts.data[:] = 1
    return counts


def lookup(table: Sparse, rows: Ints, columns: Ints) -> Mask:
    """Which of the cells (rows[i], columns[i, j]) of a table are set: the shape of `columns`."""
    set_rows, set_columns = table[rows].nonzero()
    width = np.int64(table.shape[1])
    return np.isin(np.arange(len(rows))[:, None] * width + columns, set_rows * width + set_columns)


def unit_rows(matrix: Sparse, column_weights: Floats | None = None) -> Sparse:
    """Weight the columns of a matrix, and scale each row that is not empty to length 1."""
    result = matrix.copy()
    if column_weights is not None:
        result.data *= column_weights[result.indices]
    norms = np.sqrt(result.power(2).sum(axis=1))
    result.data /= np.repeat(np.maximum(norms, 1e-9), np.diff(result.indptr))
    return result


def scaled_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return (sparse.diags_array(factors.astype(np.float32)) @ matrix).tocsr()


def inner_products(queries: Sparse, index: Sparse) -> Floats:
    """Of a small block of queries with every row of the index: (queries, index rows).

    Making the block dense is several times faster than a product of two sparse matrices.
    """
    products: Floats = (index @ queries.T.toarray(order="C")).T
    return products


def to_arrays(matrix: Sparse) -> Arrays:
    """For saving a matrix exactly."""
    return {name: np.asarray(getattr(matrix, name)) for name in ("data", "indices", "indptr", "shape")}


def from_arrays(arrays: Arrays) -> Sparse:
    return sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), tuple(arrays["shape"]))


def to_half_arrays(matrix: Sparse) -> Arrays:
    """For saving a matrix at half precision."""
    return {
        "values": matrix.data.astype(np.float16),
        "columns": matrix.indices.astype(np.int32),
        "bounds": matrix.indptr.astype(np.int32),
        "shape": np.array(matrix.shape),
    }


def from_half_arrays(arrays: Arrays) -> Sparse:
    parts = arrays["values"].astype(np.float32), arrays["columns"], arrays["bounds"]
    matrix = sparse.csr_array(parts, tuple(arrays["shape"]))
    matrix.check_format()
    return matrix


def at_half_precision(matrix: Sparse) -> Sparse:
    """Rounded as `to_half_arrays` will, so that saving changes no score."""
    return from_half_arrays(to_half_arrays(matrix))
