"""Find translated terms that show how the words of another term have been translated before."""

from collections import defaultdict
from collections.abc import Mapping

import regex

from termloom_models.text import fold

SHOWN = 4
# For a common word, this many of its shortest terms are choice enough.
TERMS_PER_WORD = 60
STEM_LENGTH = 7

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"{_UNSPACED}+|(?:(?!{_UNSPACED})\w){{3,}}")
_IS_UNSPACED = regex.compile(_UNSPACED).match


class PrecedentFinder:
    def __init__(self, translated: Mapping[int, str]) -> None:
        self._words = {concept_id: _words(text) for concept_id, text in translated.items()}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for concept_id in sorted(translated, key=lambda concept_id: len(translated[concept_id])):
            for word in self._words[concept_id]:
                self._holders[word].append(concept_id)

    def of(self, text: str) -> list[int]:
        """Concept ids: for each word, rarest first, the term that has it and is most like the whole."""
        words = _words(text)

        def likeness(concept_id: int) -> float:
            return len(words & self._words[concept_id]) / len(words | self._words[concept_id])

        chosen: list[int] = []
        for word in sorted(words & self._holders.keys(), key=lambda w: (len(self._holders[w]), w))[:SHOWN]:
            if unused := [c for c in self._holders[word][:TERMS_PER_WORD] if c not in chosen]:
                chosen.append(max(unused, key=likeness))
        return sorted(chosen, key=likeness, reverse=True)


def _words(text: str) -> frozenset[str]:
    """The starts of the words; in scripts written without spaces, pairs of characters."""
    words: set[str] = set()
    for word in _WORD.findall(fold(text)):
        if _IS_UNSPACED(word):
            words.update(word[start : start + 2] for start in range(max(len(word) - 1, 1)))
        else:
            words.add(word[:STEM_LENGTH])
    return frozenset(words)
