"""Cut a memory into the portions that are aligned at once, so that the cost is in line with its size."""

from collections.abc import Iterator

import numpy as np

from termloom_models.memories.text import SegmentedText
from termloom_models.numerics.arrays import Ints

# Aligning costs the product of two lengths, so a longer segment is cut.
MAX_TOKENS = 160
# A cell is a source token with a target token of its segment.
CELLS_IN_BATCH = 400_000
CELLS_IN_ROUND = 25_000_000
# Segments whose lengths differ by less than this factor share a batch.
LENGTH_STEP = 1.25


def stretches(source: SegmentedText, target: SegmentedText) -> Ints:
    """The runs of tokens that translate each other: (runs, source and target, start and length)."""
    whole = np.stack([np.column_stack([side.starts, side.lengths]) for side in (source, target)], axis=1)
    whole = whole[whole[:, :, 1].min(axis=1) > 0]
    is_long = whole[:, :, 1].max(axis=1) > MAX_TOKENS
    runs = np.concatenate([whole[~is_long], *(_cut(run, (source, target)) for run in whole[is_long])])
    kept: Ints = runs[runs[:, :, 1].min(axis=1) > 0]
    return kept


def _cut(run: Ints, sides: tuple[SegmentedText, SegmentedText]) -> Ints:
    """Into equal parts, each cut moved to the nearest end of a sentence."""
    count = int(run[:, 1].max()) * 3 // (2 * MAX_TOKENS) + 1
    parts = []
    for (start, length), side in zip(run.tolist(), sides, strict=True):
        cuts = start + np.arange(count + 1) * length // count
        reach = length // count // 4
        for number, cut in enumerate(cuts[1:-1].tolist(), 1):
            near = np.flatnonzero(side.opens_sentence[cut - reach : cut + reach]) - reach
            cuts[number] += min(near.tolist(), key=abs, default=0)
        parts.append(np.column_stack([cuts[:-1], np.diff(cuts)]))
    return np.stack(parts, axis=1)


def rounds(runs: Ints) -> list[Ints]:
    """Consecutive runs that are learnt from together."""
    cells = np.cumsum(runs[:, :, 1].prod(axis=1))
    if not len(cells):
        return []
    count = int(cells[-1]) // CELLS_IN_ROUND + 1
    return np.split(runs, np.searchsorted(cells, np.arange(1, count) * cells[-1] / count))


def of_like_size(runs: Ints) -> Iterator[Ints]:
    sizes = (np.log(runs[:, :, 1] + 3) / np.log(LENGTH_STEP)).astype(int)
    kinds = np.unique(sizes, axis=0, return_inverse=True)[1].ravel()
    for kind in range(kinds.max() + 1):
        alike = runs[kinds == kind]
        cells = len(alike) * int(alike[:, :, 1].max(axis=0).prod())
        yield from np.array_split(alike, cells // CELLS_IN_BATCH + 1)
