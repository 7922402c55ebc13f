"""The approved pairs that show a chat model how the team words a term like this one."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from termloom.candidates.providers.engines import EXAMPLES_SENT
from termloom_models.task import Pair
from termloom_models.text import fold


class SimilarPairs:
    def __init__(self, answers: Mapping[str, Sequence[str]]) -> None:
        self._answers, self._sources = answers, list(answers)
        self._by_spelling: dict[str, set[str]] = {}
        for source, targets in answers.items():
            self._by_spelling.setdefault(fold(source), set()).update(map(fold, targets))
        self._vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), preprocessor=fold)
        self._by_ngram = self._vectoriser.fit_transform(self._sources).T.tocsr() if answers else None

    def of(self, term: str) -> list[Pair]:
        """The most similar last. None has one of the term's own translations, so a seed is a fair test."""
        if self._by_ngram is None:
            return []
        likeness = (self._vectoriser.transform([term]) @ self._by_ngram).toarray()[0]
        own = self._by_spelling.get(fold(term), set())
        pairs: list[Pair] = []
        for row in np.argsort(-likeness, kind="stable"):
            source = self._sources[row]
            if fold(target := self._answers[source][0]) not in own:
                pairs.append((source, target))
            if len(pairs) == EXAMPLES_SENT:
                break
        return pairs[::-1]
