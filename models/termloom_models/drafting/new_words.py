"""Guesses at the translation of a word that no pair has."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from math import exp, log

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from termloom_models.drafting.coining import Coiner, by_kind, coinable
from termloom_models.drafting.fluency import Fluency
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.drafting.word_parts import WordParts
from termloom_models.task import Pair
from termloom_models.text.terms import fold

# A coined word is looked for among the known words that start like it.
SHARED_START = 3
LEAST_RESEMBLANCE = 0.8
# The log probability per letter of an ordinary coinage.
USUAL_COINAGE = -1.5


class NewWords:
    def __init__(
        self,
        words: Sequence[Pair],
        letters: Mapping[Pair, Sequence[str]],
        fluency: Fluency,
        glossary: Mapping[str, Sequence[str]],
    ) -> None:
        """From single words with their translations, and what each letter becomes in the regular ones."""
        self._coiners = [
            Coiner([(pair[0], letters[pair]) for pair in kind if pair in letters], fluency.letters)
            for kind in by_kind(words)
        ]
        self._parts = WordParts(words)
        self._glossary = glossary
        self._known = sorted((fold(word), word) for word in fluency.vocabulary)
        self._keys = [key for key, _ in self._known]

    def guess(self, word: str) -> Iterator[tuple[Tokens, dict[str, float]]]:
        """Translations, with their values for `weights.PIECE`."""
        for place, translation in enumerate(self._glossary.get(word, ())):
            yield tokenise(translation), {"from bridge": 1, "forward": -log(1 + place)}
        if not coinable(word):
            return
        joined = dict(self._parts.join(word))
        for coined in filter(None, (coiner.coin(word) for coiner in self._coiners)):
            best, best_score = coined[0]
            total = best_score + log(sum(exp(score - best_score) for _, score in coined))
            common = {"coined": 1, "coining doubt": total / len(word) - USUAL_COINAGE}
            for text, score in coined:
                support = log(1 + 20 * exp(joined.pop(text))) if text in joined else 0
                yield tokenise(text), common | {"coinage": score - total, "joining": support}
            for known, resemblance in self._resembling(best):
                yield (known,), common | {"looked up": 1, "resemblance": 10 * (resemblance - 1)}
        for text, support in joined.items():
            yield tokenise(text), {"joined": 1, "joining": support}

    def _resembling(self, coined: str) -> list[tuple[str, float]]:
        key = fold(coined)
        if len(key) <= SHARED_START:
            return []
        start, stop = (bisect_left(self._keys, key[:SHARED_START] + end) for end in ("", "\U0010ffff"))
        near = extract(
            key,
            self._keys[start:stop],
            scorer=Indel.normalized_similarity,
            limit=3,
            score_cutoff=LEAST_RESEMBLANCE,
        )
        return [(self._known[start + place][1], resemblance) for _, resemblance, place in near]
