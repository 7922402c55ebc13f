"""Other forms of a target word, by the changes of ending seen among the translations of one source word."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations
from math import log

from rapidfuzz.distance import Prefix

from termloom_models.text.terms import fold

SHORTEST_STEM = 3
LONGEST_ENDING = 3
FORMS = 4


class Inflector:
    def __init__(self, families: Iterable[Collection[str]], known: Collection[str]) -> None:
        """A family is the one-word translations of a source word. `known` holds the words that exist."""
        self._known = known
        # A change is filed under the old ending with the letter before it, and with no letter.
        self._changes: dict[str, Counter[str]] = defaultdict(Counter)
        related = {pair for family in families for pair in permutations(family, 2)}
        for word, other in sorted(related):
            stem = Prefix.similarity(word, other)
            if (
                stem >= SHORTEST_STEM
                and max(len(word), len(other)) - stem <= LONGEST_ENDING
                and fold(word) != fold(other)
            ):
                self._changes[word[stem - 1 :]][other[stem - 1 :]] += 1

    def forms(self, word: str) -> list[tuple[str, float]]:
        """The likeliest other forms, with log probabilities."""
        counts: Counter[str] = Counter()
        for stem in range(max(SHORTEST_STEM - 1, len(word) - LONGEST_ENDING - 1), len(word)):
            for ending, count in self._changes.get(word[stem:], {}).items():
                form = word[:stem] + ending
                if form in self._known:
                    counts[form] += 4 * count
                elif count > 1:
                    counts[form] += count
        total = counts.total() + 4
        return [(form, log(count / total)) for form, count in counts.most_common(FORMS)]
