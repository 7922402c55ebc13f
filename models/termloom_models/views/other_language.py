"""Another language: a term's translation into it is compared with the targets, as the term itself is."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import ClassVar, Self

import numpy as np

from termloom_models.archive import packed, unpacked
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Sparse, nest, unnest
from termloom_models.other_languages import OtherLanguage
from termloom_models.text.terms import ngrams
from termloom_models.text.vocabulary import Vocabulary, WordList
from termloom_models.views.base import View
from termloom_models.views.pieces import PieceView
from termloom_models.views.spelling import SpellingView

# Until seeds teach better, a language counts for this share of what the source does.
PRIOR_SHARE = 0.3


class OtherLanguageView(View):
    """A term that has no translation stands for itself, so that its features keep their usual scale."""

    features: ClassVar = {
        **{name: PRIOR_SHARE * w for name, w in (SpellingView.features | PieceView.features).items()},
        "translated": 0.0,
    }

    def __init__(self, language: OtherLanguage, sources: Sequence[str], targets: Sequence[str]) -> None:
        self._language = language
        texts, target_words = WordList(self._texts(sources)), WordList(targets)
        medium, long = (Vocabulary(texts, target_words, partial(ngrams, size=n)) for n in (3, 4))
        self._spelling = SpellingView(medium, targets, target_words.keys)
        self._pieces: View = PieceView(long, searches=True, is_quick=True)

    @classmethod
    def from_state(cls, sources: Sequence[str], targets: Sequence[str], state: Arrays) -> Self:
        return cls(OtherLanguage(*unpacked(state["language"])), sources, targets)

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        learn = self._pieces.study(sources, targets)
        return lambda weights: self._with(learn(weights))

    def search(self, terms: Sequence[str]) -> Floats | None:
        scores = self._pieces.search(self._texts(terms))
        return None if scores is None else scores * self._weight

    def probe(self, terms: Sequence[str]) -> Sparse | None:
        scores = self._pieces.probe(self._texts(terms))
        return None if scores is None else scores * self._weight

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        texts = self._texts(terms)
        is_translated = np.array([term in self._language.texts for term in terms], np.float32)
        return np.dstack(
            [
                self._spelling.compare(texts, candidates),
                self._pieces.compare(texts, candidates),
                np.broadcast_to(is_translated[:, None], candidates.shape),
            ]
        )

    def state(self) -> Arrays:
        return {"language": packed(self._language), **nest("pieces", self._pieces.state())}

    def restored(self, state: Arrays) -> Self:
        return self._with(self._pieces.restored(unnest("pieces", state)))

    @property
    def _weight(self) -> np.float32:
        """In the search. The source has five views there, and a close language counts as about two."""
        return np.float32(3 * self._language.skill)

    def _texts(self, terms: Sequence[str]) -> list[str]:
        return [self._language.texts.get(term, term) for term in terms]

    def _with(self, pieces: View) -> Self:
        view = copy(self)
        view._pieces = pieces
        return view
