"""The contexts of two lexicons' terms, as vectors over the same columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from termloom_models.corpora.association import associate
from termloom_models.corpora.bridge import translation_table
from termloom_models.corpora.corpus import Corpus
from termloom_models.method import Association
from termloom_models.methods.word_spaces.extended_bridge import extended_bridge
from termloom_models.numerics.arrays import Ints, Sparse, even_sample
from termloom_models.task import Pair, Task

MAX_HELD_OUT = 500
# A bridge pair resembles a pair of terms if its words are fairly frequent, and mostly translate each other.
MIN_FREQUENCY = 10
MIN_SHARE_OF_TRANSLATIONS = 0.7


@dataclass(frozen=True)
class Contexts:
    """The terms of one lexicon that have a context in the corpus.

    Attributes:
        counts: The words around each term, (terms, lemmas). Its own words are left out, so that
            a link between two terms has no part in comparing them.
    """

    corpus: Corpus
    window: int
    terms: list[str]
    frequencies: Ints
    counts: Sparse

    @classmethod
    def of(cls, lexicon: Sequence[str], corpus: Corpus, window: int) -> Self:
        terms = list(dict.fromkeys(lexicon))
        counts, frequencies = corpus.contexts(terms, window)
        own = [
            (row, lemma) for row in np.flatnonzero(frequencies) for lemma in corpus.content_lemmas(terms[row])
        ]
        cells = tuple(np.array(own, np.int32).reshape(-1, 2).T)
        counts = counts - counts * sparse.csr_array((np.ones(len(own), np.float32), cells), counts.shape)
        found = np.flatnonzero(counts.sum(axis=1))
        return cls(corpus, window, [terms[row] for row in found], frequencies[found], counts[found])

    def weighted(self, measure: Association) -> Sparse:
        return associate(self.counts, self.corpus.cooccurrences(self.window).sum(axis=0), measure)

    @cached_property
    def rows(self) -> dict[str, int]:
        """By the term in folded case."""
        return {term.casefold(): row for row, term in enumerate(self.terms)}


@dataclass(frozen=True)
class BilingualContexts:
    """Attributes:
    links: Pairs of a source and a target lemma, (links, 2).
    held_out: Known pairs to try a ranking on, as rows of `source` and `target`: (pairs, 2).
    """

    source: Contexts
    target: Contexts
    links: Ints
    held_out: Ints

    @classmethod
    def of(cls, task: Task, window: int) -> Self:
        assert task.corpora
        links = extended_bridge(task, task.corpora)
        source = Contexts.of(task.sources, task.corpora[0], window)
        target = Contexts.of(task.targets, task.corpora[1], window)
        return cls(source, target, links, _held_out(task, source, target))

    def vectors(self, measure: Association, both_ways: bool) -> tuple[Sparse, Sparse]:
        """(sources, columns) and (targets, columns), where each row that is not empty sums to 1.

        The columns are the linked target words, followed by the linked source words if `both_ways`.
        """
        corpora = self.source.corpus, self.target.corpus
        sources, targets = self.source.weighted(measure), self.target.weighted(measure)
        forth = _in_second_language(sources, targets, self.links, corpora)
        if not both_ways:
            return forth
        back = _in_second_language(targets, sources, self.links[:, ::-1], corpora[::-1])
        return _shares(sparse.hstack([forth[0], back[1]])), _shares(sparse.hstack([forth[1], back[0]]))


def _in_second_language(
    first: Sparse, second: Sparse, links: Ints, corpora: tuple[Corpus, Corpus]
) -> tuple[Sparse, Sparse]:
    linked = np.unique(links[:, 1])
    return _shares(first @ translation_table(links, corpora)[:, linked]), _shares(second[:, linked])


def _shares(weights: Sparse) -> Sparse:
    shares = sparse.csr_array(weights, dtype=np.float32, copy=True)
    shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
    return shares


def _held_out(task: Task, source: Contexts, target: Contexts) -> Ints:
    """The seeds, filled up with the bridge pairs that resemble terms."""

    def rows_of(pairs: Sequence[Pair]) -> Ints:
        rows = {(source.rows.get(s.casefold(), -1), target.rows.get(t.casefold(), -1)) for s, t in pairs}
        return np.array(sorted(pair for pair in rows if min(pair) >= 0), np.int64).reshape(-1, 2)

    rejected = set(task.rejected)
    seeds, bridge = (rows_of(list(set(pairs) - rejected)) for pairs in (task.seeds, task.bridge))
    like_terms = ~np.isin(bridge[:, 0], seeds[:, 0])
    for side, contexts in enumerate((source, target)):
        frequencies, partners = contexts.frequencies[bridge[:, side]], bridge[:, 1 - side]
        shares = frequencies / np.bincount(partners, frequencies)[partners]
        like_terms &= (frequencies >= MIN_FREQUENCY) & (shares >= MIN_SHARE_OF_TRANSLATIONS)
    seeds, bridge = seeds[even_sample(len(seeds), MAX_HELD_OUT)], bridge[like_terms]
    return np.vstack([seeds, bridge[even_sample(len(bridge), MAX_HELD_OUT - len(seeds))]])
