"""Piece translations: how much of each term the other one accounts for, and what is left over."""

from collections.abc import Callable, Sequence
from copy import copy
from math import ceil, inf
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
    unnest,
)
from termloom_models.numerics.matrices import unit_rows
from termloom_models.text.vocabulary import Vocabulary
from termloom_models.views.base import Growth, View
from termloom_models.views.coverage import FEATURES, Coverage
from termloom_models.views.piece_translation import Cooccurrences, PieceTranslation

# How far a piece accounts for the same piece in the other language, before any seed says so.
SAME_SPELLING = 0.5


class PieceView(View):
    """Attributes:
    forward, backward: From source pieces to target pieces, and the reverse.
    links: The mean of both directions, (source pieces, target pieces).
    source_familiarity, target_familiarity: How well the pairs taught each piece, from 0 to 1.
    """

    features: ClassVar = {
        f"{side}_{name}": weight for side in ("target", "source") for name, weight in FEATURES.items()
    }

    def __init__(
        self, vocabulary: Vocabulary, *, searches: bool, is_quick: bool, most_meetings: float = inf
    ) -> None:
        """It learns from a sample of the pairs if more of their pieces than `most_meetings` would meet."""
        self.vocabulary = vocabulary
        self.is_quick = is_quick
        self._most_meetings = most_meetings
        self._index = vocabulary.target_index(vocabulary.target_idf) if searches else None
        nothing = PieceTranslation.unlearnt(len(vocabulary.names))
        self._adopt(nothing, nothing)

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        meetings = int(self.vocabulary.sources.lengths[sources] @ self.vocabulary.targets.lengths[targets])
        used = even_sample(len(sources), ceil(len(sources) * min(1, self._most_meetings / meetings)))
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
        sources, targets = self.vocabulary.split(terms), self.vocabulary.targets
        rows, columns = np.repeat(np.arange(len(terms)), candidates.shape[1]), candidates.ravel()
        features = [
            self._of_targets.features(targets, columns, sources, rows),
            self._of_sources.features(sources, rows, targets, columns),
        ]
        return np.hstack(features).reshape(*candidates.shape, -1)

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
        vocabulary = self.vocabulary
        same = SAME_SPELLING * sparse.eye_array(len(vocabulary.names), dtype=np.float32, format="csr")
        forward_or_same, backward_or_same = forward.table.maximum(same), backward.table.maximum(same)
        self.links = ((forward_or_same + backward_or_same.T) / 2).tocsr()
        # A row's sum nears 1 as its piece is seen more often with a steady translation.
        self.source_familiarity = forward.table.sum(axis=1)
        self.target_familiarity = backward.table.sum(axis=1)
        self._of_targets = Coverage(forward, forward_or_same, vocabulary.target_idf, self.target_familiarity)
        self._of_sources = Coverage(
            backward, backward_or_same, vocabulary.source_idf, self.source_familiarity
        )
        return self
