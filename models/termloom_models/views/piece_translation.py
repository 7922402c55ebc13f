"""IBM Model 1 in both directions: which pieces translate which, learnt from pairs of terms."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, Sparse, ranges, slices
from termloom_models.numerics.matrices import scaled_rows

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
        totals: The count that each row of the table was divided by, (pieces,).
        uses: In how many pairs each predicted piece stood, (pieces,).
    """

    table: Sparse
    usual_support: Floats
    miss_rate: Floats
    totals: Floats
    uses: Floats

    @classmethod
    def unlearnt(cls, width: int) -> "PieceTranslation":
        table = sparse.csr_array((width, width), dtype=np.float32)
        habits = np.zeros(width, np.float16), np.full(width, PRIOR_MISS_RATE, np.float16)
        return cls(table, *habits, np.full(width, SMOOTHING, np.float32), np.zeros(width, np.float32))

    @property
    def counts(self) -> Sparse:
        return scaled_rows(self.table, self.totals)

    def renumbered(self, numbers: Ints, width: int) -> "PieceTranslation":
        """In a vocabulary of another width. `numbers` holds each piece's number there, or -1."""
        cells, fresh = self.table.tocoo(), self.unlearnt(width)
        rows, columns = numbers[cells.row], numbers[cells.col]
        kept = (rows >= 0) & (columns >= 0)
        for name in "usual_support", "miss_rate", "totals", "uses":
            getattr(fresh, name)[numbers[numbers >= 0]] = getattr(self, name)[numbers >= 0]
        table = sparse.csr_array((cells.data[kept], (rows[kept], columns[kept])), (width, width))
        return replace(fresh, table=table)

    def state(self) -> Arrays:
        return {
            "values": self.table.data.astype(np.float16),
            "columns": self.table.indices,
            "bounds": self.table.indptr,
            "usual_support": self.usual_support,
            "miss_rate": self.miss_rate,
            "totals": self.totals,
            "uses": self.uses,
        }

    @classmethod
    def restore(cls, state: Arrays, width: int) -> "PieceTranslation":
        values = state["values"].astype(np.float32)
        table = sparse.csr_array((values, state["columns"], state["bounds"]), (width, width))
        table.check_format()
        # Only updates need the counts, and a file that lacks them is never updated.
        counts = {name: state[name] for name in ("totals", "uses") if name in state}
        habits = {name: state[name] for name in ("usual_support", "miss_rate")}
        return replace(cls.unlearnt(width), table=table, **habits, **counts)


BothWays = tuple[PieceTranslation, PieceTranslation]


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

    def learn(self, weights: Floats, earlier: BothWays | None = None) -> BothWays:
        """The translation of source pieces into target pieces, and the reverse.

        Args:
            weights: How much each pair counts, (pairs,). A pair of weight 0 leaves no trace.
            earlier: What other pairs have taught. Its counts stay, and those of these pairs are added.
        """
        ahead, back = earlier or (PieceTranslation.unlearnt(self._width),) * 2
        sources, targets = self._cell_sources, self._cell_targets
        known = np.maximum(ahead.counts[sources, targets], back.counts[targets, sources]) if earlier else 0
        forward = backward = np.ones(len(sources), np.float32)
        for _ in range(ITERATIONS):
            forward_counts = self._target_meetings.expected_counts(weights, forward)
            backward_counts = self._source_meetings.expected_counts(weights, backward)
            # Sharing the counts keeps the links that both directions believe in.
            counts = np.sqrt(forward_counts * backward_counts)
            source_totals = ahead.totals + np.bincount(sources, counts, self._width).astype(np.float32)
            target_totals = back.totals + np.bincount(targets, counts, self._width).astype(np.float32)
            forward, backward = (
                (counts + known) / source_totals[sources],
                (counts + known) / target_totals[targets],
            )
        forward_table = _table(ahead, counts, sources, targets, source_totals)
        backward_table = _table(back, counts, targets, sources, target_totals)
        return (
            replace(
                self._target_meetings.habits(weights, forward, ahead),
                table=forward_table,
                totals=source_totals,
            ),
            replace(
                self._source_meetings.habits(weights, backward, back),
                table=backward_table,
                totals=target_totals,
            ),
        )


def _table(earlier: PieceTranslation, counts: Floats, rows: Ints, columns: Ints, totals: Floats) -> Sparse:
    """The earlier table with more counts in some cells."""
    shares = counts / totals[rows]
    # A share that is too small to stand alone still counts where the table has its cell.
    kept = np.flatnonzero(shares >= (0 if earlier.table.nnz else MIN_PROBABILITY))
    table = sparse.csr_array((shares[kept], (rows[kept], columns[kept])), earlier.table.shape)
    table += scaled_rows(earlier.table, earlier.totals / totals)
    # Rounded to the precision of the model file, so that saving changes no score.
    table.data = (table.data * (table.data >= MIN_PROBABILITY)).astype(np.float16).astype(np.float32)
    table.eliminate_zeros()
    table.sort_indices()
    return table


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

    def habits(self, weights: Floats, probabilities: Floats, earlier: PieceTranslation) -> PieceTranslation:
        """With these pairs added to each piece's usual support, miss rate and uses."""
        support = np.concatenate([meetings @ probabilities for _, meetings in self._blocks])
        uses = earlier.uses + np.bincount(self._pieces, weights[self._pairs], self._width)

        def mean(values: Floats | Mask, so_far: Floats) -> Floats:
            added = np.bincount(self._pieces, weights[self._pairs] * values, self._width)
            # The prior counts as one pair.
            return np.maximum((added + so_far * (earlier.uses + 1)) / (uses + 1), 1e-4).astype(np.float16)

        return replace(
            earlier,
            usual_support=mean(np.sqrt(np.minimum(support, 1)), earlier.usual_support),
            miss_rate=mean(support < MIN_SUPPORT, earlier.miss_rate),
            uses=uses.astype(np.float32),
        )
