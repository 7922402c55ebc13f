"""How much of one side of some pairs the other side accounts for, word by word.

A piece's *support* is how strongly the pieces of the other term predict it.
"""

import numpy as np

from termloom_models.numerics.arrays import Floats, Ints, Sparse, slices, starts_of
from termloom_models.numerics.matrices import runs
from termloom_models.text.vocabulary import CutTerms
from termloom_models.views.piece_translation import PieceTranslation

DENSE_CELLS = 1 << 19

# With their weights in the blend until seeds teach better ones.
FEATURES = {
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


class Coverage:
    """For the terms of one language."""

    def __init__(self, habits: PieceTranslation, table: Sparse, idf: Floats, familiarity: Floats) -> None:
        """`table` holds P(piece of this language | piece of the other). The arrays are (pieces,)."""
        self._table, self._idf, self._familiarity = table, idf, familiarity
        self._usual_support = habits.usual_support.astype(np.float32)
        self._information = -np.log(habits.miss_rate, dtype=np.float32)

    def features(self, terms: CutTerms, rows: Ints, others: CutTerms, partners: Ints) -> Floats:
        """For the pairs of `terms` number `rows[i]` and `others` number `partners[i]`: (pairs, features)."""
        words, numbers = terms.lexicon
        counts, width = terms.word_counts[rows], len(words.lengths)
        # A term's candidates share most of their words, so each word is judged once for each partner.
        codes = np.repeat(partners.astype(np.int64) * width, counts) + numbers[terms.word_places(rows)]
        meetings, places = np.unique(codes, return_inverse=True)
        of_words = self._of_words(words, meetings % width, others.binary, meetings // width)

        sums = runs(places, counts, len(meetings)) @ np.column_stack(list(of_words.values()))
        total = dict(zip(of_words, sums.T, strict=True))
        starts = starts_of(counts)

        def most(name: str) -> Floats:
            return np.maximum.reduceat(of_words[name].take(places), starts)

        features = [
            total["explained"] / total["weight"],
            total["likelihood"] / total["weight"],
            np.log1p(total["missing"]),
            total["familiar"] / total["weight"],
            total["word_explained"] / total["rarity"],
            most("missing") / 4,
            total["word_missing"] / 8,
            most("word_explained") / 4,
            total["shortfall"],
            most("shortfall"),
            total["surprise"] / 3,
            most("surprise") / 3,
            np.log1p(total["surprise"]),
        ]
        return np.stack(features, axis=1, dtype=np.float32)

    def _of_words(self, words: CutTerms, chosen: Ints, others: Sparse, partners: Ints) -> dict[str, Floats]:
        """For word `chosen[i]` beside the row `partners[i]` of `others`. The partners are in order."""
        lengths = words.word_lengths[chosen]
        pieces = words.pieces_of(chosen)
        support = self._support(pieces, others, partners, lengths)
        root, weights = np.sqrt(np.minimum(support, 1)), self._idf.take(pieces)
        per_word = runs(np.arange(len(pieces)), lengths, len(pieces))
        explained, length = per_word @ (weights * root), lengths.astype(np.float32)
        weight, familiar = per_word @ weights, per_word @ (weights * self._familiarity.take(pieces))
        # A word counts by its rarity, not its length. A familiar one without a partner is the surest sign
        # of a wrong pair: an unfamiliar one may just be new.
        rarity, share = weight / length, explained / weight
        word_missing = rarity * (1 - share) ** 2
        # A word without support counts for little if translators often leave it so.
        shortfall = np.maximum(self._usual_support.take(pieces) - root, 0)
        surprise = self._information.take(pieces) * np.maximum(1 - 2 * root, 0)
        return {
            "weight": weight,
            "rarity": rarity,
            "explained": explained,
            "familiar": familiar,
            "likelihood": per_word @ (weights * np.log(support + 0.01)),
            "word_explained": rarity * share,
            "word_missing": word_missing,
            "missing": word_missing * familiar / weight,
            "shortfall": per_word @ shortfall / length,
            "surprise": per_word @ surprise / length,
        }

    def _support(self, pieces: Ints, others: Sparse, partners: Ints, lengths: Ints) -> Floats:
        """Of each piece. The next `lengths[i]` pieces stand beside the row `partners[i]` of `others`."""
        is_needed = np.bincount(pieces, minlength=self._table.shape[1]) > 0
        table = self._table[:, np.flatnonzero(is_needed)]
        distinct, rows = np.unique(partners, return_inverse=True)
        predicted, width = others[distinct] @ table, table.shape[1]
        cells = np.repeat(rows * width, lengths) + (np.cumsum(is_needed) - 1).take(pieces)
        ends = np.append(0, np.cumsum(np.bincount(rows, lengths))).astype(np.int64)
        support = np.empty(len(pieces), np.float32)
        for block in slices(len(distinct), max(1, DENSE_CELLS // width)):
            part = slice(ends[block.start], ends[min(block.stop, len(distinct))])
            support[part] = predicted[block].toarray().take(cells[part] - block.start * width)
        return support
