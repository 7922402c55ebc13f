"""IBM Model 1 in both directions: which pieces translate which, learnt from pairs of terms."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, Sparse, ranges, slices

ITERATIONS = 5
# The weight of "no piece at all" as the origin of a piece.
NULL_WEIGHT = 0.02
# Added to each piece's count, so that one sighting gives no certainty.
SMOOTHING = 0.3
MIN_PROBABILITY = 0.01
# A piece with less support than this went without a counterpart in its pair.
MIN_SUPPORT = 0.12
PRIOR_MISS_RATE = 0.7
OCCURRENCES_AT_ONCE = 100_000


@dataclass(frozen=True)
class PieceTranslation:
    """How one language's pieces are predicted from the other's. The sum over a term is a piece's *support*.

    Attributes:
        table: P(predicted piece | given piece), with the given piece as the row, (pieces, pieces).
        usual_support: The mean root of each piece's support in right pairs, (pieces,).
        miss_rate: How often it has next to none there, as "morphology" may, (pieces,).
    """

    table: Sparse
    usual_support: Floats
    miss_rate: Floats

    @classmethod
    def unlearnt(cls, width: int) -> "PieceTranslation":
        table = sparse.csr_array((width, width), dtype=np.float32)
        return cls(table, np.zeros(width, np.float16), np.full(width, PRIOR_MISS_RATE, np.float16))

    def state(self) -> Arrays:
        return {
            "values": self.table.data.astype(np.float16),
            "columns": self.table.indices,
            "bounds": self.table.indptr,
            "usual_support": self.usual_support,
            "miss_rate": self.miss_rate,
        }

    @classmethod
    def restore(cls, state: Arrays, width: int) -> "PieceTranslation":
        values = state["values"].astype(np.float32)
        table = sparse.csr_array((values, state["columns"], state["bounds"]), (width, width))
        table.check_format()
        return cls(table, state["usual_support"], state["miss_rate"])


class Cooccurrences:
    """Every meeting of a source piece and a target piece in a pair.

    Listing them costs more than learning from them, so the folds share one list.
    """

    def __init__(self, sources: Sparse, targets: Sparse) -> None:
        """Takes the pieces of the pairs' two sides as binary matrices, both (pairs, pieces)."""
        self._width = sources.shape[1]

        # A cell is a source piece and a target piece that meet at least once.
        cells = (sources.T @ targets).tocsr()
        cells.sort_indices()
        cells.data = np.arange(cells.nnz, dtype=np.int32)
        self._cell_sources = np.repeat(np.arange(self._width, dtype=np.int32), np.diff(cells.indptr))
        self._cell_targets = cells.indices

        self._source_meetings = _Meetings(sources, targets, cells)
        self._target_meetings = _Meetings(targets, sources, cells.T.tocsr())

    def learn(self, weights: Floats) -> tuple[PieceTranslation, PieceTranslation]:
        """The translation of source pieces into target pieces, and the reverse.

        Args:
            weights: How much each pair counts, (pairs,). A pair of weight 0 leaves no trace.
        """
        forward = backward = np.ones(len(self._cell_sources), np.float32)
        for _ in range(ITERATIONS):
            forward_counts = self._target_meetings.expected_counts(weights, forward)
            backward_counts = self._source_meetings.expected_counts(weights, backward)
            # Sharing the counts keeps the links that both directions believe in.
            counts = np.sqrt(forward_counts * backward_counts)
            forward = self._normalise(counts, self._cell_sources)
            backward = self._normalise(counts, self._cell_targets)
        forward_table = self._table(forward, self._cell_sources, self._cell_targets)
        backward_table = self._table(backward, self._cell_targets, self._cell_sources)
        return (
            PieceTranslation(forward_table, *self._target_meetings.habits(weights, forward)),
            PieceTranslation(backward_table, *self._source_meetings.habits(weights, backward)),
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


class _Meetings:
    """For each occurrence of a piece on one side of the pairs, the cells that it is part of."""

    def __init__(self, own: Sparse, other: Sparse, cells: Sparse) -> None:
        """Takes both sides (pairs, pieces), and the cells' numbers (own pieces, other pieces)."""
        self._pieces, self._width = own.indices, own.shape[1]
        self._pairs = np.repeat(np.arange(own.shape[0]), np.diff(own.indptr))
        lengths = np.diff(other.indptr)[self._pairs]
        blocks = slices(own.nnz, OCCURRENCES_AT_ONCE)
        # All blocks share their values, which halves the largest arrays of a training.
        ones = np.ones(max(lengths[block].sum() for block in blocks), np.float32)
        self._blocks: list[tuple[slice, Sparse]] = []
        for block in blocks:
            partners = other.indices[ranges(other.indptr[self._pairs[block]], lengths[block])]
            found = cells[np.repeat(own.indices[block], lengths[block]), partners]
            bounds = np.append(0, np.cumsum(lengths[block])).astype(np.int32)
            meetings = sparse.csr_array((ones[: len(found)], found, bounds), (len(bounds) - 1, cells.nnz))
            self._blocks.append((block, meetings))

    def expected_counts(self, weights: Floats, probabilities: Floats) -> Floats:
        """The E step: share each occurrence's weight among the pieces that it may have come from."""
        counts = np.zeros_like(probabilities)
        for block, meetings in self._blocks:
            counts += meetings.T @ (weights[self._pairs[block]] / (meetings @ probabilities + NULL_WEIGHT))
        counts *= probabilities
        return counts

    def habits(self, weights: Floats, probabilities: Floats) -> tuple[Floats, Floats]:
        """Each piece's usual support and miss rate, as in `PieceTranslation`."""
        support = np.concatenate([meetings @ probabilities for _, meetings in self._blocks])

        def mean(values: Floats | Mask, prior: float) -> Floats:
            totals = np.bincount(self._pieces, weights[self._pairs] * values, self._width) + prior
            counts = np.bincount(self._pieces, weights[self._pairs], self._width) + 1
            return np.maximum(totals / counts, 1e-4).astype(np.float16)

        return mean(np.sqrt(np.minimum(support, 1)), 0), mean(support < MIN_SUPPORT, PRIOR_MISS_RATE)
