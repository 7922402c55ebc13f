"""The shortlist of a term: its best free targets, and its best taken ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Floats, Ints, Mask, Sparse, best_columns, padded, slices
from termloom_models.numerics.matrices import lookup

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


@dataclass(frozen=True)
class Availability:
    """Which targets some terms are offered as free, and which as taken.

    Attributes:
        is_taken: For each target, whether some concept has it.
        lexicon_size: Targets from this number on are offered only to their owners.
        own: The taken targets that count as free for each term, (terms, targets).
    """

    is_taken: Mask
    lexicon_size: int
    own: Sparse

    @classmethod
    def to_new_terms(cls, is_taken: Mask, lexicon_size: int, count: int) -> "Availability":
        return cls(is_taken, lexicon_size, sparse.csr_array((count, len(is_taken)), dtype=bool))

    def __getitem__(self, rows: Ints | slice) -> "Availability":
        return replace(self, own=self.own[rows])

    def among(self, targets: Ints) -> tuple[Mask, Mask]:
        """Which of each term's targets are free, and which taken. All three are (terms, width)."""
        in_lexicon, is_taken = targets < self.lexicon_size, self.is_taken[targets]
        owned = lookup(self.own, np.arange(len(targets)), targets)
        return (in_lexicon & ~is_taken) | owned, (in_lexicon & is_taken) & ~owned

    def contenders(self, scores: Floats, times: int) -> tuple[Floats, Ints, Mask]:
        """Of scores (terms, targets), the few that `choose` could take, their targets, and which count."""
        is_own, own = padded(self.own, times * FREE_CANDIDATES)
        targets, counts = [own], [is_own > 0]
        spare = int(np.diff(self.own.indptr).max())
        for kind, most in (False, times * FREE_CANDIDATES), (True, times * TAKEN_CANDIDATES + spare):
            if len(columns := np.flatnonzero(self.is_taken[: self.lexicon_size] == kind)):
                targets.append(columns[best_columns(_untied(scores.T[columns].T), most)])
                counts.append(~lookup(self.own, np.arange(len(scores)), targets[-1]))
        contenders = np.hstack(targets)
        return np.take_along_axis(scores, contenders, 1), contenders, np.hstack(counts)


def choose(
    scores: Floats, free: Mask, taken: Mask, target_count: int, times: int = 1
) -> tuple[Ints, Mask, Mask]:
    """The best free and the best taken columns of each row, as a shortlist's first three arrays.

    The arrays are all (terms, columns). The result is `times` as wide as a shortlist.
    """
    scores = _untied(scores)
    best_free = best_columns(scores - OUT_OF_REACH * ~free, min(times * FREE_CANDIDATES, target_count))
    best_taken = best_columns(scores - OUT_OF_REACH * ~taken, min(times * TAKEN_CANDIDATES, target_count))
    valid = np.hstack([np.take_along_axis(free, best_free, 1), np.take_along_axis(taken, best_taken, 1)])
    taken_places = np.hstack([np.zeros(best_free.shape, bool), np.ones(best_taken.shape, bool)])
    return np.hstack([best_free, best_taken]), valid, taken_places


def _untied(scores: Floats) -> Floats:
    """Ties are broken by position, which also spares argpartition its slow case of many equal values."""
    untied: Floats = np.subtract(scores, np.arange(scores.shape[1], dtype=np.float32) * 1e-8, order="C")
    return untied
