"""Terms as numbered pieces, and as TF-IDF vectors over those pieces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Floats, Ints, Sparse, ranges, starts_of
from termloom_models.numerics.index import Index
from termloom_models.numerics.matrices import as_sets, runs, scaled_rows, unit_rows
from termloom_models.text.terms import in_context, word_keys


@dataclass(frozen=True)
class CutTerms:
    """Some terms, cut into words and the words into pieces. No term or word is empty.

    Attributes:
        pieces: The pieces of all words of all terms, in order.
        word_lengths: The number of pieces in each word.
        words: A number for each word, which equal words share.
        word_counts: The number of words in each term.
        width: The size of the vocabulary.
    """

    pieces: Ints
    word_lengths: Ints
    words: Ints
    word_counts: Ints
    width: int

    @cached_property
    def lengths(self) -> Ints:
        """The number of pieces in each term."""
        return np.add.reduceat(self.word_lengths, starts_of(self.word_counts))

    @cached_property
    def _starts(self) -> tuple[Ints, Ints]:
        """Of each term among the words, and among the pieces."""
        return starts_of(self.word_counts), starts_of(self.lengths)

    @cached_property
    def binary(self) -> Sparse:
        """Which term has which piece: (terms, width)."""
        return as_sets(runs(self.pieces, self.lengths, self.width))

    def take(self, terms: Ints) -> "CutTerms":
        """The terms with these numbers, which may repeat."""
        chosen_words = self.word_places(terms)
        return CutTerms(
            self.pieces_of(terms),
            self.word_lengths[chosen_words],
            self.words[chosen_words],
            self.word_counts[terms],
            self.width,
        )

    def pieces_of(self, terms: Ints) -> Ints:
        return self.pieces.take(ranges(self._starts[1][terms], self.lengths[terms]))

    def word_places(self, terms: Ints) -> Ints:
        """Where the words of these terms stand among all words."""
        return ranges(self._starts[0][terms], self.word_counts[terms])

    @cached_property
    def lexicon(self) -> tuple["CutTerms", Ints]:
        """The distinct words, each as a term, and for every word its place among them."""
        _, firsts, places = np.unique(self.words, return_index=True, return_inverse=True)
        return replace(self, word_counts=np.ones_like(self.words)).take(firsts), places

    def word_means(self, values: Floats) -> Floats:
        """From a value for each piece, to one for each word."""
        means: Floats = np.add.reduceat(values, starts_of(self.word_lengths)) / self.word_lengths
        return means

    def term_sums(self, values: Floats) -> Floats:
        """From a value for each word, to one for each term."""
        return np.add.reduceat(values, starts_of(self.word_counts))


class WordList:
    """Some terms as numbered words. Words recur, so that each distinct one need be cut only once.

    Attributes:
        rows: Each term's number.
        keys: The word keys of each term.
        distinct: The distinct words.
        text: The numbers of all words of all terms, in order.
        counts: The number of words in each term.
    """

    def __init__(self, terms: Sequence[str]) -> None:
        self.rows = {term: row for row, term in enumerate(terms)}
        self.keys = [word_keys(term) for term in terms]
        numbers: dict[str, int] = {}
        text = [numbers.setdefault(word, len(numbers)) for keys in self.keys for word in in_context(keys)]
        self.distinct = list(numbers)
        self.text = np.array(text, np.int64)
        self.counts = np.array([len(keys) for keys in self.keys], np.int64)


class Vocabulary:
    """The pieces of both lexicons in one numbering, so that equal spellings meet.

    Piece 0 stands for all that are in neither lexicon.
    """

    def __init__(self, sources: WordList, targets: WordList, cut: Callable[[str], tuple[str, ...]]) -> None:
        """`cut` gives the pieces of a word."""
        self.cut, self._source_rows = cut, sources.rows
        source_pieces, target_pieces = list(map(cut, sources.distinct)), list(map(cut, targets.distinct))
        self.names = ["", *dict.fromkeys(chain(*source_pieces, *target_pieces))]
        self.ids = {piece: number for number, piece in enumerate(self.names)}
        self.sources = self._number(sources, source_pieces)
        self.targets = self._number(targets, target_pieces)
        self.source_idf = _inverse_frequencies(self.sources)
        self.target_idf = _inverse_frequencies(self.targets)

    def split(self, terms: Sequence[str]) -> CutTerms:
        rows = np.array([self._source_rows.get(term, -1) for term in terms], np.int64)
        if (rows >= 0).all():
            return self.sources.take(rows)
        words = WordList(terms)
        return self._number(words, list(map(self.cut, words.distinct)))

    def target_index(self, idf: Floats) -> Index:
        """Of the targets' unit vectors. It searches by words, so a piece counts in each word with it."""
        targets, (words, places) = self.targets, self.targets.lexicon
        makeup = as_sets(runs(places, targets.word_counts, len(words.lengths)))
        lengths = np.sqrt(targets.binary @ idf**2)
        parts = words.binary @ sparse.diags_array(idf)
        return Index(unit_rows(targets.binary, idf), (scaled_rows(makeup, 1 / lengths), parts))

    def packed_names(self) -> Ints:
        """For a model file. No piece holds a line break."""
        return np.frombuffer("\n".join(self.names).encode(errors="surrogatepass"), np.uint8)

    def numbers_of(self, packed_names: Ints) -> Ints:
        """For each piece of another vocabulary, its number in this one, or -1."""
        names = packed_names.tobytes().decode(errors="surrogatepass").split("\n")
        return np.array([self.ids.get(name, -1) for name in names], np.int32)

    def _number(self, words: WordList, pieces: list[tuple[str, ...]]) -> CutTerms:
        ids = np.array([self.ids.get(piece, 0) for word in pieces for piece in word], np.int32)
        lengths = np.array([len(word) for word in pieces], np.int64)
        in_order = ranges(starts_of(lengths)[words.text], lengths[words.text])
        return CutTerms(ids[in_order], lengths[words.text], words.text, words.counts, len(self.names))


def _inverse_frequencies(terms: CutTerms) -> Floats:
    frequencies = np.bincount(terms.binary.indices, minlength=terms.width)
    idf: Floats = np.log((len(terms.lengths) + 2) / np.maximum(frequencies, 1), dtype=np.float32)
    return idf
