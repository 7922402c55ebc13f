"""Piece translations: how much of each term the other one accounts for, and what is left over."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import (
    Arrays,
    Floats,
    Ints,
    Sparse,
    even_sample,
    nest,
    ranges,
    starts_of,
    unnest,
)
from termloom_models.numerics.index import Index
from termloom_models.numerics.matrices import unit_rows
from termloom_models.text.vocabulary import CutTerms, Vocabulary
from termloom_models.views.base import Growth, View
from termloom_models.views.piece_translation import Cooccurrences, PieceTranslation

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
    "shortfall": 0.0,
    "worst_shortfall": 0.0,
    "surprise": 0.0,
    "worst_surprise": 0.0,
    "log_surprise": 0.0,
}


class PieceView(View):
    """Attributes:
    forward, backward: From source pieces to target pieces, and the reverse.
    links: The mean of both directions, (source pieces, target pieces).
    source_familiarity, target_familiarity: How well the pairs taught each piece, from 0 to 1.
    """

    features: ClassVar = {
        f"{side}_{name}": weight for side in ("target", "source") for name, weight in _COVERAGE.items()
    }

    def __init__(
        self, vocabulary: Vocabulary, *, searches: bool, is_quick: bool, max_pairs: int | None = None
    ) -> None:
        """`max_pairs` saves memory with short pieces, which are few and soon learnt."""
        self.vocabulary = vocabulary
        self.is_quick = is_quick
        self._max_pairs = max_pairs
        self._index = Index(unit_rows(vocabulary.targets.binary, vocabulary.target_idf)) if searches else None
        nothing = PieceTranslation.unlearnt(len(vocabulary.names))
        self._adopt(nothing, nothing)

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        used = even_sample(len(sources), self._max_pairs or len(sources))
        pairs = self._cooccurrences(sources[used], targets[used])
        return lambda weights: copy(self)._adopt(*pairs.learn(weights[used]))

    def extended(self, state: Arrays, growth: Growth) -> View:
        numbers = self.vocabulary.numbers_of(state["names"])
        forward, backward = (
            PieceTranslation.restore(unnest(name, state), len(numbers)).renumbered(
                numbers, len(self.vocabulary.names)
            )
            for name in ("forward", "backward")
        )
        if new := int(growth.is_new.sum()):
            pairs = self._cooccurrences(growth.sources[growth.is_new], growth.targets[growth.is_new])
            forward, backward = pairs.learn(np.ones(new, np.float32), (forward, backward))
        return copy(self)._adopt(forward, backward)

    def search(self, terms: Sequence[str]) -> Floats | None:
        return self._index.search(self._translate(terms)) if self._index else None

    def probe(self, terms: Sequence[str]) -> Sparse | None:
        return self._index.probe(self._translate(terms)) if self._index else None

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        vocabulary = self.vocabulary
        sources, targets = vocabulary.split(terms), vocabulary.targets
        rows, columns = np.repeat(np.arange(len(terms)), candidates.shape[1]), candidates.ravel()
        target_side, source_side = targets.take(columns), sources.take(rows)
        target_support = _support(target_side, sources.binary, rows, self._forward_or_same)
        source_support = _support(source_side, targets.binary, columns, self._backward_or_same)
        features = [
            *_coverage(target_side, target_support, vocabulary.target_idf, self.target_familiarity),
            *_surprise(target_side, target_support, self.forward),
            *_coverage(source_side, source_support, vocabulary.source_idf, self.source_familiarity),
            *_surprise(source_side, source_support, self.backward),
        ]
        return np.stack(features, axis=1, dtype=np.float32).reshape(*candidates.shape, -1)

    def state(self) -> Arrays:
        tables = nest("forward", self.forward.state()) | nest("backward", self.backward.state())
        return tables | {"names": self.vocabulary.packed_names()}

    def restored(self, state: Arrays) -> Self:
        width = len(self.vocabulary.names)
        forward, backward = (
            PieceTranslation.restore(unnest(n, state), width) for n in ("forward", "backward")
        )
        return copy(self)._adopt(forward, backward)

    def _cooccurrences(self, sources: Ints, targets: Ints) -> Cooccurrences:
        return Cooccurrences(self.vocabulary.sources.binary[sources], self.vocabulary.targets.binary[targets])

    def _translate(self, terms: Sequence[str]) -> Sparse:
        translations = (self.vocabulary.split(terms).binary @ self.links).sqrt()
        return unit_rows(translations, self.vocabulary.target_idf)

    def _adopt(self, forward: PieceTranslation, backward: PieceTranslation) -> Self:
        self.forward, self.backward = forward, backward
        same = SAME_SPELLING * sparse.eye_array(len(self.vocabulary.names), dtype=np.float32, format="csr")
        self._forward_or_same = forward.table.maximum(same)
        self._backward_or_same = backward.table.maximum(same)
        self.links = ((self._forward_or_same + self._backward_or_same.T) / 2).tocsr()
        # A row's sum nears 1 as its piece is seen more often with a steady translation.
        self.source_familiarity = forward.table.sum(axis=1)
        self.target_familiarity = backward.table.sum(axis=1)
        return self


def _support(side: CutTerms, others: Sparse, partners: Ints, table: Sparse) -> Floats:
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


def _coverage(side: CutTerms, support: Floats, idf: Floats, familiarity: Floats) -> list[Floats]:
    """The first features in `_COVERAGE`, each (pairs,), from the support of each piece of one side."""
    word_starts, term_starts = starts_of(side.word_lengths), starts_of(side.word_counts)

    def per_word(values: Floats) -> Floats:
        return np.add.reduceat(values, word_starts)

    per_term = side.term_sums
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


def _surprise(side: CutTerms, support: Floats, translation: PieceTranslation) -> list[Floats]:
    """The rest of `_COVERAGE`. A word without support counts for little if translators often leave it so."""
    root = np.sqrt(np.minimum(support, 1))
    usual = translation.usual_support.astype(np.float32)[side.pieces]
    information = -np.log(translation.miss_rate, dtype=np.float32)[side.pieces]
    shortfall = side.word_means(np.maximum(usual - root, 0))
    surprise = side.word_means(information * np.maximum(1 - 2 * root, 0))
    starts = starts_of(side.word_counts)
    return [
        side.term_sums(shortfall),
        np.maximum.reduceat(shortfall, starts),
        side.term_sums(surprise) / 3,
        np.maximum.reduceat(surprise, starts) / 3,
        np.log1p(side.term_sums(surprise)),
    ]
