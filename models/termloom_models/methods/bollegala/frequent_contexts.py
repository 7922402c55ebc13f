"""The extrinsic features of Bollegala et al. (2015): the words and word pairs that stand around a term."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self

import numpy as np
from scipy import sparse

from termloom_models.corpora import words
from termloom_models.corpora.association import associate
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Ints, Sparse
from termloom_models.task import Pair

FEATURES = 10_000


class FrequentContexts:
    """The vectors of some terms of one language. Any other term has an empty one."""

    def __init__(self, terms: list[str], weights: Sparse) -> None:
        self.terms, self.weights = terms, weights
        self._rows = {term: row for row, term in enumerate(terms)}
        self._with_empty_row = sparse.vstack(
            [weights, sparse.csr_array((1, weights.shape[1]), dtype=np.float32)], format="csr"
        )

    @classmethod
    def of(
        cls, corpus: Corpus, training: Sequence[str], lexicon: Sequence[str], count: int = FEATURES
    ) -> Self:
        """Positive PMI with the features that most of the distinct training terms have."""
        terms = list(dict.fromkeys([*training, *lexicon]))
        counts = _count_features(corpus, terms)
        spread = np.bincount(counts[: len(training)].indices, minlength=counts.shape[1])
        counts = counts[:, np.argsort(-spread, kind="stable")[: min(count, np.count_nonzero(spread))]]
        return cls(terms, associate(counts, counts[: len(training)].sum(axis=0), "pmi"))

    def vectors(self, terms: Sequence[str]) -> Sparse:
        """(terms, features)."""
        return self._with_empty_row[np.array([self._rows.get(term, -1) for term in terms], np.int64)]


def commonest_pairs(pairs: Iterable[Pair], corpora: tuple[Corpus, Corpus]) -> list[Pair]:
    """Those found in both corpora, by the frequency of their rarer term. Stop words are no terms."""

    @cache
    def frequency(term: str, side: int) -> int:
        corpus = corpora[side]
        lemmas = corpus.lemmatise(term)
        has_content = any(lemma < 0 or corpus.is_content[lemma] for lemma in lemmas)
        return len(corpus.find(term).starts) if has_content else 0

    rarer = {(s, t): min(frequency(s, 0), frequency(t, 1)) for s, t in pairs if frequency(s, 0)}
    return sorted((pair for pair in rarer if rarer[pair]), key=lambda pair: (-rarer[pair], pair))


def _count_features(corpus: Corpus, terms: Sequence[str]) -> Sparse:
    """The unigrams and bigrams among the two tokens on either side: (terms, all that occur)."""
    found = [corpus.find(term) for term in terms]
    owners = np.repeat(np.arange(len(terms), dtype=np.int32), [len(places.starts) for places in found])
    starts, ends = map(np.concatenate, zip(*found, strict=True))
    line_break = corpus.lemma_numbers[words.LINE_BREAK]
    rows: list[Ints] = []
    codes: list[Ints] = []
    for nearest, step in (starts - 1, -1), (ends, 1):
        # The text ends in a line break, so running off either end finds no word.
        near, far = (corpus.text.take(nearest + n * step, mode="wrap").astype(np.int64) for n in (0, 1))
        left, right = (near, far)[::step]
        for code, is_feature in (
            (near, corpus.is_word[near]),
            (far, corpus.is_word[far] & (near != line_break)),
            ((left + 1) * len(corpus.lemmas) + right, corpus.is_word[near] & corpus.is_word[far]),
        ):
            rows.append(owners[is_feature])
            codes.append(code[is_feature])
    features, columns = np.unique(np.concatenate(codes), return_inverse=True)
    cells = np.concatenate(rows), columns
    return sparse.csr_array((np.ones(len(columns), np.float32), cells), (len(terms), len(features)))
