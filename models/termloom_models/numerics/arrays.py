"""Names for array types, and the few array idioms that several modules share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
Sparse = Any  # a scipy.sparse.csr_array; SciPy ships no types
Item = TypeVar("Item")


def starts_of(lengths: Ints) -> Ints:
    """Where each of some consecutive runs begins: [2, 3, 1] gives [0, 2, 5]."""
    starts: Ints = np.cumsum(lengths) - lengths
    return starts


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges, joined: starts [10, 20] and lengths [2, 3] give [10, 11, 20, 21, 22]."""
    joined: Ints = np.repeat(starts - starts_of(lengths), lengths) + np.arange(lengths.sum())
    return joined


def slices(count: int, size: int) -> list[slice]:
    """Consecutive blocks of at most `size` that cover `count` rows."""
    return [slice(start, start + size) for start in range(0, count, size)]


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    """The items, `size` at a time."""
    return (items[block] for block in slices(len(items), size))


def even_sample(count: int, most: int) -> Ints:
    """The numbers below `count`, or `most` of them, evenly spaced."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))


def best_columns(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, best first: (rows, min(count, columns))."""
    count = min(count, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -count, axis=1)[:, -count:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)


def padded(scores: Sparse, width: int) -> tuple[Floats, Ints]:
    """The values and the columns of each row, filled up with zeros: both (rows, at least `width`)."""
    lengths = np.diff(scores.indptr)
    filled = np.arange(max(width, lengths.max())) < lengths[:, None]
    values, columns = np.zeros(filled.shape, np.float32), np.zeros(filled.shape, np.int32)
    values[filled], columns[filled] = scores.data, scores.indices
    return values, columns


def nest(prefix: str, arrays: Arrays) -> Arrays:
    """File a part's arrays under its name, for saving."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    """The inverse of `nest`."""
    start = f"{prefix}."
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}
