"""Context: a term and its translation keep the same company in comparable texts."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Sparse, even_sample, nest, slices, unnest
from termloom_models.numerics.index import SEARCH_BLOCK, Index
from termloom_models.numerics.matrices import from_half_arrays, scaled_rows, to_half_arrays, unit_rows
from termloom_models.task import Pair
from termloom_models.views.base import View
from termloom_models.views.profiles import Profiles
from termloom_models.views.word_links import WordLinks

SEARCH_WEIGHT = 1.5
# The overlap works best on weights nearer to the raw log-likelihoods than the cosine does.
SHARPENING = 1.75
# Likenesses differ by hundredths, too little for the blend to move their weights away from the prior.
STRETCH = 10
TERMS_FOR_MEAN = 500


class ContextView(View):
    """No feature tells whether a term is in the bridge, which only translates the words around it."""

    features: ClassVar = {
        "cosine": 1.5,
        "overlap": 1.5,
        "source_usual": -1.0,
        "target_usual": -1.0,
        "standing_out": 0.0,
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
        self._target_shares = _summing_to_one(self._target.vectors.power(SHARPENING))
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
        return cls(sources, sides, from_half_arrays(unnest("table", state)))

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
        cosines = self._index.search(self._carried(self._profiles(terms)[0]))
        excess = np.maximum(cosines - self._target_usual, 0)
        # Cosines of contexts lie close together. Stretched, the best few reach the shortlist beside cognates.
        stretched: Floats = SEARCH_WEIGHT * (excess / (excess.max(axis=1, keepdims=True) + 1e-9)) ** 2
        return stretched

    def probe(self, terms: Sequence[str]) -> Sparse:
        cosines = self._index.probe(self._carried(self._profiles(terms)[0]))
        best = cosines.max(axis=1).toarray().ravel()
        return SEARCH_WEIGHT * scaled_rows(cosines, 1 / (best + 1e-9)).power(2)

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        vectors, counts = self._profiles(terms)
        carried, shares = self._carried(vectors), _summing_to_one(vectors.power(SHARPENING) @ self._table)
        cosine = _summed(np.multiply, carried, self._target.vectors, candidates)
        overlap = _summed(np.minimum, shares, self._target_shares, candidates)
        source_usual, target_usual = (carried @ self._mean_target)[:, None], self._target_usual[candidates]
        source_counts = np.log1p(counts)[:, None]
        ratios = self._target_counts[candidates] - source_counts
        features = np.broadcast_arrays(
            *(STRETCH * likeness for likeness in (cosine, overlap, source_usual, target_usual)),
            cosine / (np.sqrt(source_usual * target_usual) + 0.02),
            (source_usual > 0) & (target_usual > 0),
            source_counts[..., 0],
            ratios[..., 0],
            np.abs(ratios[..., 0]),
            np.abs(ratios[..., 1]),
        )
        return np.stack(features, axis=2, dtype=np.float32)

    def state(self) -> Arrays:
        sides = nest("source", self._source.state()) | nest("target", self._target.state())
        return sides | nest("table", to_half_arrays(self._table))

    def _adopt(self, table: Sparse) -> Self:
        self._table = table
        # A frequent word resembles everything a little, so its usual cosine is a feature.
        self._target_usual = self._target.vectors @ _mean_row(self._carried(self._source_sample))
        return self

    def _profiles(self, terms: Sequence[str]) -> tuple[Sparse, Floats]:
        """The terms' contexts (terms, source lemmas), and their `Profiles.counts`."""
        rows = np.array([self._rows.get(term, -1) for term in terms])
        known, new = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
        vectors, counts = self._source.vectors[rows[known]], self._source.counts[rows[known]]
        if len(new):
            borrowed, new_counts = self._source.borrow([terms[place] for place in new.tolist()])
            order = np.argsort(np.append(known, new))
            vectors = sparse.vstack([vectors, borrowed], format="csr")[order]
            counts = np.vstack([counts, new_counts])[order]
        return vectors, counts

    def _carried(self, vectors: Sparse) -> Sparse:
        """Source contexts in the target language: (terms, target lemmas)."""
        return unit_rows(vectors @ self._table)


def _summed(combine: np.ufunc, sources: Sparse, targets: Sparse, candidates: Ints) -> Floats:
    """Combine the weights of each source and candidate word by word, and add up: (terms, width)."""
    sums = []
    for block in slices(len(candidates), SEARCH_BLOCK):
        theirs = targets[candidates[block].ravel()]
        owners = np.repeat(np.arange(theirs.shape[0]) // candidates.shape[1], np.diff(theirs.indptr))
        theirs.data = combine(sources[block].toarray()[owners, theirs.indices], theirs.data)
        sums.append(theirs.sum(axis=1))
    return np.concatenate(sums).reshape(candidates.shape)


def _summing_to_one(vectors: Sparse) -> Sparse:
    return scaled_rows(vectors, 1 / (vectors.sum(axis=1) + 1e-9))


def _mean_row(vectors: Sparse) -> Floats:
    """The mean of the rows that are not empty."""
    mean: Floats = vectors.sum(axis=0) / max(np.count_nonzero(np.diff(vectors.indptr)), 1)
    return mean
