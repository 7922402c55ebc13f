"""Word links carry a context into the other language: the bridge, identical words, and what pairs teach."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from termloom_models.corpora.bridge import links_of, spelt_alike
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Floats, Ints, Sparse
from termloom_models.numerics.matrices import at_half_precision, scaled_rows
from termloom_models.task import Pair
from termloom_models.views.piece_translation import Cooccurrences

MIN_LEARNT_STRENGTH = 0.15


class WordLinks:
    """Makes tables (source lemmas, target lemmas) that share each word's weight among its translations."""

    def __init__(self, bridge: Sequence[Pair], corpora: tuple[Corpus, Corpus]) -> None:
        source, target = corpora
        links = np.unique(np.vstack([links_of(bridge, corpora), spelt_alike(source, target)]), axis=0)
        shape = len(source.lemmas), len(target.lemmas)
        self._given = sparse.csr_array((np.ones(len(links), np.float32), tuple(links.T)), shape)
        self._target_frequencies = sparse.diags_array(target.frequencies.astype(np.float32))

    def table(self) -> Sparse:
        """Before any pair is learnt from."""
        return self._shared(self._given)

    def study(self, sources: Sparse, targets: Sparse) -> Callable[[Floats], Sparse]:
        """Takes the lemmas of some pairs' two sides (pairs, lemmas). The result takes a weight per pair."""
        usable: Ints = np.flatnonzero(np.diff(sources.indptr) * np.diff(targets.indptr))
        if len(usable) == 0:
            return lambda weights: self.table()
        sides = sources[usable], targets[usable]
        for side in sides:
            side.resize(len(usable), max(self._given.shape))
        meetings = Cooccurrences(*sides)

        def learn(weights: Floats) -> Sparse:
            forward, backward = meetings.learn(weights[usable])
            learnt = ((forward.table + backward.table.T) / 2).tocsr()
            learnt.resize(self._given.shape)
            return self._shared(self._given.maximum(learnt.multiply(learnt >= MIN_LEARNT_STRENGTH)))

        return learn

    def _shared(self, strengths: Sparse) -> Sparse:
        """Frequent translations get more, and a word with only doubtful ones carries less."""
        shares = strengths @ self._target_frequencies
        surest = strengths.max(axis=1).toarray().ravel()
        return at_half_precision(scaled_rows(shares, surest / np.maximum(shares.sum(axis=1), 1e-9)))
