"""Context profiles: the words that stand around each term of a lexicon, kept without the corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from termloom_models.corpora import words
from termloom_models.corpora.association import associate
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Sparse, nest, unnest
from termloom_models.numerics.matrices import (
    at_half_precision,
    from_half_arrays,
    incidence,
    scaled_rows,
    to_half_arrays,
    unit_rows,
)

MAX_CONTEXT_WORDS = 300
# Raw log-likelihoods let a few collocations drown the rest.
SOFTENING = 0.4
# A term seen so many times counts its own context and that of its words alike.
HALF_TRUSTED = 5


@dataclass(frozen=True)
class Profiles:
    """One language's side of the evidence. A *word* is a content lemma of some term of the lexicon.

    Attributes:
        word_names: The words as text, (words,).
        word_lemmas: Their numbers in the corpus, (words,).
        word_contexts: Their context words, weighted, (words, lemmas).
        word_frequencies: (words,).
        makeup: The words of each term, (terms, words).
        term_contexts: (terms, lemmas). The row of a one-word term is empty, since its word has the same.
        term_frequencies: (terms,).
    """

    language: str
    word_names: list[str]
    word_lemmas: Ints
    word_contexts: Sparse
    word_frequencies: Ints
    makeup: Sparse
    term_contexts: Sparse
    term_frequencies: Ints

    _TABLES = ("word_contexts", "makeup", "term_contexts")
    _ARRAYS = ("word_lemmas", "word_frequencies", "term_frequencies")

    @classmethod
    def of(cls, terms: Sequence[str], corpus: Corpus) -> Self:
        lemmas = [corpus.lemmatise(term) for term in terms]
        content = [[lemma for lemma in row if lemma >= 0 and corpus.is_content[lemma]] for row in lemmas]
        word_lemmas = np.array(sorted(set().union(*content)), np.int32)
        is_phrase = np.array(
            [len(row) > 1 or row != kept for row, kept in zip(lemmas, content, strict=True)], np.float32
        )
        counts, frequencies = corpus.contexts(terms)
        totals = corpus.cooccurrences().sum(axis=0)
        return cls(
            language=corpus.language,
            word_names=[corpus.lemmas[lemma] for lemma in word_lemmas],
            word_lemmas=word_lemmas,
            word_contexts=_weighted(corpus.cooccurrences()[word_lemmas], totals),
            word_frequencies=corpus.frequencies[word_lemmas],
            makeup=incidence(
                [np.searchsorted(word_lemmas, row).tolist() for row in content], len(word_lemmas)
            ),
            term_contexts=_weighted(scaled_rows(counts, is_phrase), totals),
            term_frequencies=frequencies,
        )

    @cached_property
    def vectors(self) -> Sparse:
        """Each term's context, with what it borrows: (terms, lemmas). Rows are of length 1, or empty."""
        trust = self.term_frequencies / (self.term_frequencies + HALF_TRUSTED)
        borrowed = unit_rows(self.makeup @ self.word_contexts)
        return self._finished(
            scaled_rows(self.term_contexts, trust) + scaled_rows(borrowed, 1 - trust), self.makeup
        )

    @cached_property
    def counts(self) -> Floats:
        """The frequency of each term, and of its rarest word: (terms, 2)."""
        return np.column_stack([self.term_frequencies, self._rarest(self.makeup)])

    def borrow(self, terms: Sequence[str]) -> tuple[Sparse, Floats]:
        """As `vectors` and `counts`, for terms outside the lexicon. These have only their words to go by."""
        lemmas = [words.lemmas(term, self.language) for term in terms]
        known = [[self._numbers[lemma] for lemma in row if lemma in self._numbers] for row in lemmas]
        makeup = incidence(known, len(self.word_names))
        rarest = self._rarest(makeup)
        counts = np.column_stack([rarest * [len(row) == 1 for row in lemmas], rarest])
        return self._finished(makeup @ self.word_contexts, makeup), counts

    def lemmas_of(self, makeup: Sparse) -> Sparse:
        """Renumber the columns of (terms, words) as in the corpus: (terms, lemmas)."""
        shape = makeup.shape[0], self.word_contexts.shape[1]
        return sparse.csr_array(
            (makeup.data, self.word_lemmas[makeup.indices], makeup.indptr), shape, copy=True
        )

    def state(self) -> Arrays:
        text = "\n".join([self.language, *self.word_names])
        state = {name: getattr(self, name) for name in self._ARRAYS}
        for name in self._TABLES:
            state |= nest(name, to_half_arrays(getattr(self, name)))
        return state | {"text": np.frombuffer(text.encode(), np.uint8)}

    @classmethod
    def restore(cls, state: Arrays) -> Self:
        language, *word_names = state["text"].tobytes().decode().split("\n")
        tables = {name: from_half_arrays(unnest(name, state)) for name in cls._TABLES}
        return cls(language, word_names, **tables, **{name: state[name] for name in cls._ARRAYS})

    @cached_property
    def _numbers(self) -> Mapping[str, int]:
        return {name: number for number, name in enumerate(self.word_names)}

    def _rarest(self, makeup: Sparse) -> Floats:
        """The frequency of each term's rarest word, and 0 if it has none: (terms,)."""
        rarest, cells = np.full(makeup.shape[0], np.inf), makeup.tocoo()
        np.minimum.at(rarest, cells.row, self.word_frequencies[cells.col])
        return np.nan_to_num(rarest, posinf=0)

    def _finished(self, contexts: Sparse, makeup: Sparse) -> Sparse:
        # A term's own words are no part of its context, so their dictionary entries cannot vouch for it.
        return unit_rows(_strongest(contexts - contexts.multiply(self.lemmas_of(makeup))))


def _weighted(counts: Sparse, totals: Floats) -> Sparse:
    return at_half_precision(unit_rows(_strongest(associate(counts, totals, "ll")).power(SOFTENING)))


def _strongest(matrix: Sparse) -> Sparse:
    """Keep the `MAX_CONTEXT_WORDS` highest cells of each row."""
    cells = matrix.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    kept = order[np.arange(cells.nnz) - matrix.indptr[cells.row[order]] < MAX_CONTEXT_WORDS]
    return sparse.csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), matrix.shape)
