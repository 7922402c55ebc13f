"""Other forms of a translation, by the changes of ending seen among the translations of one source word."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations
from math import log

from rapidfuzz.distance import Prefix

from termloom_models.drafting.tokens import Tokens, is_unspaced
from termloom_models.text.terms import fold

SHORTEST_STEM = 3
LONGEST_ENDING = 3
FORMS = 4
# How much more a form counts if it is known to exist.
ATTESTED = 4


class Inflector:
    def __init__(self, families: Iterable[Collection[Tokens]], known: Collection[str]) -> None:
        """A family is the translations of a source word. `known` holds the words that exist."""
        self._known = known
        # A change is filed under the old ending with the letter before it.
        self._changes: dict[str, Counter[str]] = defaultdict(Counter)
        # In a script without spaces an ending is a token, such as "性", that comes and goes.
        self._suffixes: Counter[str] = Counter()
        related: set[tuple[str, ...]] = set()
        for family in families:
            related.update(permutations([tokens[0] for tokens in family if len(tokens) == 1], 2))
            self._suffixes.update(
                t[-1] for t in family if len(t) > 1 and t[:-1] in family and is_unspaced(t[-1][0])
            )
        self._commonest = self._suffixes.most_common(FORMS)
        for word, other in sorted(related):
            stem = Prefix.similarity(word, other)
            alike = stem >= SHORTEST_STEM and max(len(word), len(other)) - stem <= LONGEST_ENDING
            if alike and fold(word) != fold(other):
                self._changes[word[stem - 1 :]][other[stem - 1 :]] += 1

    def forms(self, tokens: Tokens) -> list[tuple[Tokens, float]]:
        """The likeliest other forms, with log probabilities. Of several words, the first is inflected."""
        counts: Counter[Tokens] = Counter()
        word = tokens[0]
        for stem in range(max(SHORTEST_STEM - 1, len(word) - LONGEST_ENDING - 1), len(word)):
            for ending, count in self._changes.get(word[stem:], {}).items():
                form = word[:stem] + ending
                if form in self._known or count > 1:
                    counts[form, *tokens[1:]] += count * (ATTESTED if form in self._known else 1)
        if is_unspaced(tokens[-1][0]):
            counts.update({(*tokens, suffix): n for suffix, n in self._commonest if suffix != tokens[-1]})
            if len(tokens) > 1 and self._suffixes[tokens[-1]] > 1:
                counts[tokens[:-1]] = self._suffixes[tokens[-1]]
        total = counts.total() + ATTESTED
        return [(form, log(count / total)) for form, count in counts.most_common(FORMS)]
