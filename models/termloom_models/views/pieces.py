"""Piece translations: how much of each term the other one accounts for, and what is left over."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from termloom_models.arrays import Arrays, Floats, Ints, Sparse, nest, ranges, starts_of, unnest
from termloom_models.translation import Cooccurrences
from termloom_models.views.base import View
from termloom_models.vocabulary import Split, Vocabulary, inner_products, unit_rows

# How far a piece accounts for the same piece in the other language, before any seed says so.
SAME_SPELLING = 0.5
DENSE_CELLS = 1 << 22

_COVERAGE = {
    "explained": 2.0,
    "likelihood": 0.3,
    "missing": -0.3,
    "familiar": 0.0,
    "words_explained": 0.0,
    "worst_word": 0.0,
    "words_missing": 0.0,
    "best_word": 0.0,
}


class PieceView(View):
    """Attributes:
    forward: P(target piece | source piece), (pieces, pieces).
    backward: P(source piece | target piece), (pieces, pieces).
    """

    features: ClassVar = {
        f"{side}_{name}": weight for side in ("target", "source") for name, weight in _COVERAGE.items()
    }

    def __init__(self, vocabulary: Vocabulary, *, searches: bool) -> None:
        self.vocabulary = vocabulary
        self._searches = searches
        self._index = unit_rows(vocabulary.targets.binary, vocabulary.target_idf)
        nothing = sparse.csr_array((len(vocabulary.names),) * 2, dtype=np.float32)
        self._adopt(nothing, nothing)

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        pairs = Cooccurrences(
            self.vocabulary.sources.binary[sources], self.vocabulary.targets.binary[targets]
        )
        return lambda weights: copy(self)._adopt(*pairs.learn(weights))

    def search(self, terms: Sequence[str]) -> Floats | None:
        if not self._searches:
            return None
        translations = (self.vocabulary.split(terms).binary @ self.links).sqrt()
        return inner_products(unit_rows(translations, self.vocabulary.target_idf), self._index)

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        vocabulary = self.vocabulary
        sources, targets = vocabulary.split(terms), vocabulary.targets
        rows, columns = np.repeat(np.arange(len(terms)), candidates.shape[1]), candidates.ravel()
        target_side, source_side = targets.take(columns), sources.take(rows)
        target_support = _support(target_side, sources.binary, rows, self._forward_or_same)
        source_support = _support(source_side, targets.binary, columns, self._backward_or_same)
        features = [
            *_coverage(target_side, target_support, vocabulary.target_idf, self._target_familiarity),
            *_coverage(source_side, source_support, vocabulary.source_idf, self._source_familiarity),
        ]
        return np.stack(features, axis=1, dtype=np.float32).reshape(*candidates.shape, -1)

    def state(self) -> Arrays:
        return nest("forward", _pack(self.forward)) | nest("backward", _pack(self.backward))

    def restored(self, state: Arrays) -> Self:
        width = len(self.vocabulary.names)
        return copy(self)._adopt(*(_unpack(unnest(name, state), width) for name in ("forward", "backward")))

    def _adopt(self, forward: Sparse, backward: Sparse) -> Self:
        self.forward, self.backward = forward, backward
        same = SAME_SPELLING * sparse.eye_array(forward.shape[0], dtype=np.float32, format="csr")
        self._forward_or_same = forward.maximum(same)
        self._backward_or_same = backward.maximum(same)
        self.links = ((self._forward_or_same + self._backward_or_same.T) / 2).tocsr()
        # A row's sum nears 1 as its piece is seen more often with a steady translation.
        self._source_familiarity = forward.sum(axis=1)
        self._target_familiarity = backward.sum(axis=1)
        return self


def _support(side: Split, others: Sparse, partners: Ints, table: Sparse) -> Floats:
    """For each piece of each term in `side`, how strongly the term's partner predicts it.

    Args:
        side: One side of some pairs.
        others: The pieces of the other language's terms, (terms, pieces).
        partners: For each pair, its row of `others`.
        table: P(piece of this side | piece of the other).
    """
    is_needed = np.bincount(side.pieces, minlength=side.width) > 0
    columns = (np.cumsum(is_needed) - 1)[side.pieces]
    table = table[:, np.flatnonzero(is_needed)]
    distinct, rows = np.unique(partners, return_inverse=True)
    support = np.empty(len(columns), np.float32)
    starts = starts_of(side.lengths)
    step = max(1, DENSE_CELLS // table.shape[1])
    for first in range(0, len(distinct), step):
        predicted = (others[distinct[first : first + step]] @ table).toarray()
        pairs = np.flatnonzero((rows >= first) & (rows < first + step))
        places = ranges(starts[pairs], side.lengths[pairs])
        support[places] = predicted[np.repeat(rows[pairs] - first, side.lengths[pairs]), columns[places]]
    return support


def _coverage(side: Split, support: Floats, idf: Floats, familiarity: Floats) -> list[Floats]:
    """The features in `_COVERAGE`, each (pairs,), from the support of each piece of one side."""
    word_starts, term_starts = starts_of(side.word_lengths), starts_of(side.word_counts)

    def per_word(values: Floats) -> Floats:
        return np.add.reduceat(values, word_starts)

    def per_term(values: Floats) -> Floats:
        return np.add.reduceat(values, term_starts)

    weights = idf[side.pieces]
    word_weights = per_word(weights)
    explained = per_word(weights * np.sqrt(np.minimum(support, 1)))
    familiar = per_word(weights * familiarity[side.pieces])
    likelihood = per_word(weights * np.log(support + 0.01))
    total = per_term(word_weights)

    # A word counts by its rarity, not its length. A familiar one without a partner is the surest sign
    # of a wrong pair: an unfamiliar one may just be new.
    rarity = word_weights / side.word_lengths
    share = explained / word_weights
    missing = rarity * (familiar / word_weights) * (1 - share) ** 2
    return [
        per_term(explained) / total,
        per_term(likelihood) / total,
        np.log1p(per_term(missing)),
        per_term(familiar) / total,
        per_term(rarity * share) / per_term(rarity),
        np.maximum.reduceat(missing, term_starts) / 4,
        per_term(rarity * (1 - share) ** 2) / 8,
        np.maximum.reduceat(rarity * share, term_starts) / 4,
    ]


def _pack(table: Sparse) -> Arrays:
    return {"values": table.data.astype(np.float16), "columns": table.indices, "bounds": table.indptr}


def _unpack(arrays: Arrays, width: int) -> Sparse:
    values = arrays["values"].astype(np.float32)
    table = sparse.csr_array((values, arrays["columns"], arrays["bounds"]), (width, width))
    table.check_format()
    return table
