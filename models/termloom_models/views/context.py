"""Context: a term and its translation keep the same company in comparable texts."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from termloom_models.arrays import Arrays, Floats, Ints, Sparse, even_sample, nest, slices, unnest
from termloom_models.corpora.corpus import Corpus
from termloom_models.index import SEARCH_BLOCK, Index
from termloom_models.profiles import Profiles, pack, unit, unpack
from termloom_models.task import Pair
from termloom_models.views.base import View
from termloom_models.word_links import WordLinks

SEARCH_WEIGHT = 4.0
TERMS_FOR_MEAN = 500


class ContextView(View):
    """No feature tells whether a term is in the bridge, which only translates the words around it."""

    features: ClassVar = {
        "cosine": 20.0,
        "overlap": 5.0,
        "standing_out": 0.5,
        "source_usual": 0.0,
        "target_usual": -10.0,
        "both_have_context": 0.0,
        "source_frequency": 0.0,
        "frequency_ratio": 0.0,
        "frequency_gap": -0.5,
        "word_frequency_gap": 0.0,
    }

    def __init__(
        self, terms: Sequence[str], sides: Sequence[Profiles], table: Sparse, links: WordLinks | None = None
    ) -> None:
        """Takes the source lexicon, both profiles and a table of `WordLinks`. Only learning needs `links`."""
        self._rows = {term: row for row, term in enumerate(terms)}
        self._source, self._target = sides
        self._links = links
        self._index = Index(self._target.vectors)
        self._mean_target = _mean_row(self._target.vectors)
        self._source_sample = self._source.vectors[even_sample(len(terms), TERMS_FOR_MEAN)]
        # The corpora differ in size, so the target counts are put on the scale of the source's.
        source_total, target_total = (side.word_frequencies.sum() + 1 for side in sides)
        self._target_counts = np.log1p(self._target.counts * (source_total / target_total))
        self._adopt(table)

    @classmethod
    def of(
        cls,
        sources: Sequence[str],
        targets: Sequence[str],
        corpora: tuple[Corpus, Corpus],
        bridge: Sequence[Pair],
    ) -> Self:
        links = WordLinks(bridge, corpora)
        sides = Profiles.of(sources, corpora[0]), Profiles.of(targets, corpora[1])
        return cls(sources, sides, links.table(), links)

    @classmethod
    def from_state(cls, sources: Sequence[str], state: Arrays) -> Self:
        sides = [Profiles.restore(unnest(side, state)) for side in ("source", "target")]
        return cls(sources, sides, unpack(unnest("table", state)))

    @property
    def frequencies(self) -> tuple[Ints, Ints]:
        """How often each source and each target occurs."""
        return self._source.term_frequencies, self._target.term_frequencies

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        if self._links is None:
            return lambda weights: self
        learn = self._links.study(
            self._source.lemmas_of(self._source.makeup[sources]),
            self._target.lemmas_of(self._target.makeup[targets]),
        )
        return lambda weights: copy(self)._adopt(learn(weights))

    def search(self, terms: Sequence[str]) -> Floats:
        return self._index.search(SEARCH_WEIGHT * self._carried(terms)[0])

    def probe(self, terms: Sequence[str]) -> Sparse:
        return self._index.probe(SEARCH_WEIGHT * self._carried(terms)[0])

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        carried, counts = self._carried(terms)
        blocks = [self._likeness(carried[b], candidates[b]) for b in slices(len(terms), SEARCH_BLOCK)]
        cosine, overlap = np.concatenate(blocks, axis=1)
        source_usual, target_usual = (carried @ self._mean_target)[:, None], self._target_usual[candidates]
        source_counts = np.log1p(counts)[:, None]
        ratios = self._target_counts[candidates] - source_counts
        features = np.broadcast_arrays(
            cosine,
            overlap,
            cosine / (np.sqrt(source_usual * target_usual) + 0.02),
            source_usual,
            target_usual,
            (source_usual > 0) & (target_usual > 0),
            source_counts[..., 0],
            ratios[..., 0],
            np.abs(ratios[..., 0]),
            np.abs(ratios[..., 1]),
        )
        return np.stack(features, axis=2, dtype=np.float32)

    def state(self) -> Arrays:
        sides = nest("source", self._source.state()) | nest("target", self._target.state())
        return sides | nest("table", pack(self._table))

    def _adopt(self, table: Sparse) -> Self:
        self._table = table
        # A frequent word resembles everything a little, so its usual cosine is a feature.
        self._target_usual = self._target.vectors @ _mean_row(unit(self._source_sample @ table))
        return self

    def _carried(self, terms: Sequence[str]) -> tuple[Sparse, Floats]:
        """The terms' contexts in the target language (terms, target lemmas), and their `Profiles.counts`."""
        rows = np.array([self._rows.get(term, -1) for term in terms])
        known, new = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
        vectors, counts = self._source.vectors[rows[known]], self._source.counts[rows[known]]
        if len(new):
            borrowed, new_counts = self._source.borrow([terms[place] for place in new])
            order = np.argsort(np.append(known, new))
            vectors = sparse.vstack([vectors, borrowed], format="csr")[order]
            counts = np.vstack([counts, new_counts])[order]
        return unit(vectors @ self._table), counts

    def _likeness(self, carried: Sparse, candidates: Ints) -> Floats:
        """For a small block, (2, terms, width): the cosine, and the weight that the squared vectors share."""
        theirs = self._target.vectors[candidates.ravel()]
        pairs = np.repeat(np.arange(candidates.size), np.diff(theirs.indptr))
        ours = carried.toarray()[pairs // candidates.shape[1], theirs.indices]
        cells = ours * theirs.data, np.minimum(ours, theirs.data) ** 2
        sums = [np.bincount(pairs, values, candidates.size) for values in cells]
        return np.array(sums, np.float32).reshape(2, *candidates.shape)


def _mean_row(vectors: Sparse) -> Floats:
    """The mean of the rows that are not empty."""
    mean: Floats = vectors.sum(axis=0) / max(np.count_nonzero(np.diff(vectors.indptr)), 1)
    return mean
