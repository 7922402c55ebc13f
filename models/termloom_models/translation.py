"""IBM Model 1 in both directions: which pieces translate which, learnt from pairs of terms."""

import numpy as np
from scipy import sparse

from termloom_models.arrays import Floats, Ints, Sparse, ranges

ITERATIONS = 5
# The weight of "no piece at all" as the origin of a piece.
NULL_WEIGHT = 0.02
# Added to each piece's count, so that one sighting gives no certainty.
SMOOTHING = 0.3
MIN_PROBABILITY = 0.01


class Cooccurrences:
    """Every meeting of a source piece and a target piece in a pair.

    Listing them costs more than learning from them, so the folds share one list.
    """

    def __init__(self, sources: Sparse, targets: Sparse) -> None:
        """Takes the pieces of the pairs' two sides as binary matrices, both (pairs, pieces)."""
        self._width = sources.shape[1]
        source_lengths, target_lengths = np.diff(sources.indptr), np.diff(targets.indptr)
        self._source_pairs = np.repeat(np.arange(len(source_lengths)), source_lengths)
        self._target_pairs = np.repeat(np.arange(len(target_lengths)), target_lengths)

        # A cell is a source piece and a target piece that meet at least once.
        cells = (sources.T @ targets).tocsr()
        cells.sort_indices()
        cells.data = np.arange(cells.nnz, dtype=np.int32)
        self._cell_sources = np.repeat(np.arange(self._width, dtype=np.int32), np.diff(cells.indptr))
        self._cell_targets = cells.indices

        def meetings(own: Sparse, pairs: Ints, other: Sparse, table: Sparse) -> Sparse:
            """For each occurrence of a piece on one side, its cells: (occurrences, cells)."""
            lengths = np.diff(other.indptr)[pairs]
            partners = other.indices[ranges(other.indptr[pairs], lengths)]
            found = table[np.repeat(own.indices, lengths), partners]
            bounds = np.append(0, np.cumsum(lengths)).astype(np.int32)
            return sparse.csr_array((np.ones(len(found), np.float32), found, bounds), (own.nnz, cells.nnz))

        self._source_meetings = meetings(sources, self._source_pairs, targets, cells)
        self._target_meetings = meetings(targets, self._target_pairs, sources, cells.T.tocsr())

    def learn(self, weights: Floats) -> tuple[Sparse, Sparse]:
        """P(target piece | source piece) and P(source piece | target piece), the given piece as the row.

        Args:
            weights: How much each pair counts, (pairs,). A pair of weight 0 leaves no trace.
        """
        forward = backward = np.ones(len(self._cell_sources), np.float32)
        for _ in range(ITERATIONS):
            forward_counts = _expected_counts(self._target_meetings, weights[self._target_pairs], forward)
            backward_counts = _expected_counts(self._source_meetings, weights[self._source_pairs], backward)
            # Sharing the counts keeps the links that both directions believe in.
            counts = np.sqrt(forward_counts * backward_counts)
            forward = self._normalise(counts, self._cell_sources)
            backward = self._normalise(counts, self._cell_targets)
        return (
            self._table(forward, self._cell_sources, self._cell_targets),
            self._table(backward, self._cell_targets, self._cell_sources),
        )

    def _normalise(self, counts: Floats, given: Ints) -> Floats:
        totals = np.bincount(given, counts, self._width).astype(np.float32) + SMOOTHING
        probabilities: Floats = counts / totals[given]
        return probabilities

    def _table(self, probabilities: Floats, rows: Ints, columns: Ints) -> Sparse:
        kept = np.flatnonzero(probabilities >= MIN_PROBABILITY)
        # Rounded to the precision of the model file, so that saving changes no score.
        values = probabilities[kept].astype(np.float16).astype(np.float32)
        return sparse.csr_array((values, (rows[kept], columns[kept])), (self._width, self._width))


def _expected_counts(meetings: Sparse, weights: Floats, probabilities: Floats) -> Floats:
    """The E step: share each occurrence's weight among the pieces that it may have come from."""
    counts: Floats = probabilities * (meetings.T @ (weights / (meetings @ probabilities + NULL_WEIGHT)))
    return counts
