"""The shortlist of a term: its best free targets, and its best taken ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termloom_models.numerics.arrays import Floats, Ints, Mask, Sparse, best_columns, slices

# Counted apart, so that taken targets cannot crowd out the free ones late in a project.
FREE_CANDIDATES = 20
TAKEN_CANDIDATES = 4
# Marks an empty place in a stored list of candidates.
NO_TARGET = -1
TERMS_AT_ONCE = 256
OUT_OF_REACH = np.float32(1000)


@dataclass(frozen=True)
class Shortlists:
    """Candidates for some terms. Every array is (terms, width, ...).

    Attributes:
        targets: The candidates' numbers.
        valid: False where a place is only padding.
        taken: Whether another concept has the target.
        features: Those of each view in turn, as `View.features` names them, in float16.
    """

    targets: Ints
    valid: Mask
    taken: Mask
    features: Floats

    @staticmethod
    def width(target_count: int) -> int:
        return min(FREE_CANDIDATES, target_count) + min(TAKEN_CANDIDATES, target_count)

    @classmethod
    def join(cls, parts: Sequence["Shortlists"]) -> "Shortlists":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, rows: Ints | Mask | slice) -> "Shortlists":
        return Shortlists(self.targets[rows], self.valid[rows], self.taken[rows], self.features[rows])

    def weighted(self, weights: Floats) -> Floats:
        """The weighted sum of each candidate's features: (terms, width)."""
        sums = np.empty(self.valid.shape, np.float32)
        for block in slices(len(sums), TERMS_AT_ONCE):
            sums[block] = np.einsum("twf,f->tw", self.features[block].astype(np.float32), weights)
        return sums


def availability(is_taken: Mask, lexicon_size: int, own: Sparse) -> tuple[Mask, Mask]:
    """Which targets each of a small block of terms is offered as free, and as taken: both (terms, targets).

    Args:
        is_taken: For each target, whether some concept has it.
        lexicon_size: Targets from this number on are offered only to their owners.
        own: The taken targets that count as free for each term, (terms, targets).
    """
    in_lexicon, owned = np.arange(len(is_taken)) < lexicon_size, own.toarray()
    return (in_lexicon & ~is_taken) | owned, (in_lexicon & is_taken) & ~owned


def choose(scores: Floats, free: Mask, taken: Mask, times: int = 1) -> tuple[Ints, Mask, Mask]:
    """The best free and the best taken columns of each row, as a shortlist's first three arrays.

    The arguments are all (terms, columns). The result is `times` as wide as a shortlist.
    """
    # Ties are broken by position, which also spares argpartition its slow case of many equal values.
    scores = np.subtract(scores, np.arange(scores.shape[1], dtype=np.float32) * 1e-8, order="C")
    best_free = best_columns(scores - OUT_OF_REACH * ~free, times * FREE_CANDIDATES)
    best_taken = best_columns(scores - OUT_OF_REACH * ~taken, times * TAKEN_CANDIDATES)
    valid = np.hstack([np.take_along_axis(free, best_free, 1), np.take_along_axis(taken, best_taken, 1)])
    taken_places = np.hstack([np.zeros(best_free.shape, bool), np.ones(best_taken.shape, bool)])
    return np.hstack([best_free, best_taken]), valid, taken_places
