"""Which words of two terms translate each other, for showing to people."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from termloom_models.numerics.arrays import Sparse, even_sample
from termloom_models.task import Pair
from termloom_models.text.terms import Word, in_context, is_han, word_keys, words
from termloom_models.text.vocabulary import Vocabulary

MIN_STRENGTH = 0.2
# A word that has a partner already needs a link this strong to join another.
MIN_EXTRA_STRENGTH = 0.3
MAX_FUNCTION_WORD_LENGTH = 4
TERMS_FOR_FUNCTION_WORDS = 5000


def function_words(lexicon: Sequence[str]) -> set[str]:
    """The keys of words such as "of". They are short and frequent, and unlike "hand" seldom end a term."""
    terms = [word_keys(lexicon[row]) for row in even_sample(len(lexicon), TERMS_FOR_FUNCTION_WORDS)]
    counts, endings = Counter(key for keys in terms for key in keys), Counter(keys[-1] for keys in terms)
    return {
        key
        for key, count in counts.items()
        if key.isascii() and key.isalpha() and len(key) <= MAX_FUNCTION_WORD_LENGTH
        if count >= max(5, len(terms) / 200) and endings[key] < count / 50
    }


class Explainer:
    """Links words by the translations of their pieces. Words recur, so what is known of each is cached."""

    def __init__(
        self, vocabulary: Vocabulary, links: Sparse, sources: Sequence[str], targets: Sequence[str]
    ) -> None:
        """`links` (pieces, pieces) holds how strongly each source piece goes with each target piece."""
        self._vocabulary = vocabulary
        self._links = links
        self._source_fillers, self._target_fillers = function_words(sources), function_words(targets)
        self._words = lru_cache(maxsize=1 << 12)(self._split)
        self._translations = lru_cache(maxsize=1 << 12)(self._translate)
        self._strength = lru_cache(maxsize=1 << 16)(self._link)

    def explain(self, source: str, target: str) -> list[Pair]:
        source_words, target_words = self._words(source), self._words(target)
        links = sorted(
            (-strength, abs(i - j), i, j)
            for i, (left, left_pieces) in enumerate(source_words)
            for j, (right, right_pieces) in enumerate(target_words)
            if (strength := 1 if left.key == right.key else self._strength(left_pieces, right_pieces))
            >= MIN_STRENGTH
        )
        # Each match is a run of source words and a run of target words. Strong links start matches,
        # and weaker ones may extend them by a neighbour, as for a compound or a word in Han.
        matches: list[tuple[set[int], set[int]]] = []
        used_left: set[int] = set()
        used_right: set[int] = set()
        for _, _, i, j in links:
            if i not in used_left and j not in used_right:
                matches.append(({i}, {j}))
                used_left.add(i)
                used_right.add(j)
        for _ in range(2):
            for weakness, _, i, j in links:
                han = is_han(source_words[i][0].key) or is_han(target_words[j][0].key)
                if (i in used_left and j in used_right) or (-weakness < MIN_EXTRA_STRENGTH and not han):
                    continue
                for lefts, rights in matches:
                    if (i in lefts and rights & {j - 1, j + 1}) or (j in rights and lefts & {i - 1, i + 1}):
                        lefts.add(i)
                        rights.add(j)
                        used_left.add(i)
                        used_right.add(j)
                        break
        return [
            (
                source[source_words[min(lefts)][0].start : source_words[max(lefts)][0].end],
                target[target_words[min(rights)][0].start : target_words[max(rights)][0].end],
            )
            for lefts, rights in sorted(matches, key=lambda match: min(match[0]))
            if any(source_words[i][0].key not in self._source_fillers for i in lefts)
            or any(target_words[j][0].key not in self._target_fillers for j in rights)
        ]

    def _split(self, term: str) -> list[tuple[Word, tuple[str, ...]]]:
        found = words(term)
        split = map(self._vocabulary.cut, in_context([word.key for word in found]))
        return [(word, parts) for word, parts in zip(found, split, strict=True) if word.key.isalnum()]

    def _translate(self, source_pieces: tuple[str, ...]) -> dict[str, float]:
        links, names = self._links, self._vocabulary.names
        totals: dict[str, float] = {}
        for piece in source_pieces:
            if row := self._vocabulary.ids.get(piece):
                cells = slice(links.indptr[row], links.indptr[row + 1])
                for column, value in zip(
                    links.indices[cells].tolist(), links.data[cells].tolist(), strict=True
                ):
                    totals[names[column]] = totals.get(names[column], 0) + value
        return totals

    def _link(self, source_pieces: tuple[str, ...], target_pieces: tuple[str, ...]) -> float:
        translations = self._translations(source_pieces)
        total = sum(translations.get(piece, 0) for piece in target_pieces)
        return 2 * total / (len(source_pieces) + len(target_pieces))
