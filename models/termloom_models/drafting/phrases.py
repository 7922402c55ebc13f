"""The phrases of the pairs with their translations, and how steady each translation is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from termloom_models.drafting.examples import Example, Source
from termloom_models.drafting.tokens import Tokens

LONGEST_PHRASE = 7
# Stands for the words between the two parts of a pattern, as in "abnormal … morphology".
GAP = " gap"


@dataclass(slots=True)
class Rendering:
    """One translation of a phrase.

    Attributes:
        first, last: Which of the phrase's words its first and its last token translate.
        unlinked: How many of the phrase's words had no link there.
        pair: The number of the shortest pair that has it.
    """

    count: int
    first: int
    last: int
    unlinked: int
    pair: int


def phrases_of(source: Source) -> Iterator[tuple[Tokens, Sequence[int]]]:
    """Each run of content words, and each pattern of two words with a gap, with its words' places."""
    size, words = len(source.words), source.words
    for first in range(size):
        for last in range(first, min(first + LONGEST_PHRASE, size)):
            yield source.span(first, last), range(first, last + 1)
            if last > first + 1:
                yield (words[first], GAP, words[last]), (first, last)


def surroundings(source: Source, last: int) -> tuple[tuple[int, str], ...]:
    """What may sway the choice among the translations of a phrase that ends at this word."""
    words = source.padded
    after = source.gaps[last + 1] or words[last + 1]
    return (0, after[-2:]), (1, source.words[-1]), (2, words[0])


class PhraseTable:
    """Attributes:
    renderings: For each phrase, its translations. The empty one means that a word was left out.
    uses: How often each phrase stands in a source.
    target_uses: How often each translation was given, for any phrase.
    word_renderings: The translations of single words.
    pace: How many characters a translation has for each of its source's.
    nearby: For a word in a surrounding, how often it got each translation.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        self.renderings: dict[Tokens, dict[Tokens, Rendering]] = {}
        self.uses: dict[Tokens, int] = defaultdict(int)
        self.target_uses: dict[Tokens, int] = defaultdict(int)
        self.nearby: dict[tuple[Tokens, tuple[int, str]], dict[Tokens, int]] = {}
        self._links: dict[str, dict[str, float]] = {}
        self._word_uses: Counter[str] = Counter()
        self._token_uses: Counter[str] = Counter()
        self.pace = sum(len(t) for e in examples for t in e.target) / (
            sum(len(t) for e in examples for t in e.source.tokens) or 1
        )
        for example in sorted(examples, key=lambda example: len(example.source.tokens)):
            self._add_phrases(example)
            self._add_links(example)
        self.word_renderings = {
            t for phrase, found in self.renderings.items() if len(phrase) == 1 for t in found
        }

    def word_for_word(self, words: Sequence[str], target: Tokens) -> tuple[float, float]:
        """The log probability of the target's tokens given the words, and the reverse, by single links."""
        rows = [self._links.get(word, {}) for word in words]
        forward = backward = 0.0
        for token in target:
            shares = [
                row.get(token, 0) / (self._word_uses[w] + 1) for w, row in zip(words, rows, strict=True)
            ]
            forward += log(max(shares) + 0.01)
        for row in rows:
            backward += log(
                max([row.get(t, 0) / (self._token_uses[t] + 1) for t in target], default=0) + 0.01
            )
        return forward, backward

    def _add_phrases(self, example: Example) -> None:
        source, origins = example.source, example.origins
        places: list[list[int]] = [[] for _ in source.words]
        for place, found in enumerate(origins):
            for word in found:
                places[word].append(place)
        for phrase, words in phrases_of(source):
            self.uses[phrase] += 1
            covered = [place for word in words for place in places[word]]
            if covered:
                start, end = min(covered), max(covered)
                if any(word not in words for found in origins[start : end + 1] for word in found):
                    continue
                target = example.target[start : end + 1]
                first, last = words.index(origins[start][0]), words.index(origins[end][-1])
            elif len(words) == 1:
                target, first, last = (), 0, 0
            else:
                continue
            known = self.renderings.setdefault(phrase, {})
            if target in known:
                known[target].count += 1
            else:
                known[target] = Rendering(
                    1, first, last, sum(not places[word] for word in words), example.number
                )
            self.target_uses[target] += 1
            if len(words) <= 2:
                for surrounding in surroundings(source, words[-1]):
                    counts = self.nearby.setdefault((phrase, surrounding), {})
                    counts[target] = counts.get(target, 0) + 1

    def _add_links(self, example: Example) -> None:
        self._word_uses.update(example.source.words)
        self._token_uses.update(example.target)
        for token, found in zip(example.target, example.origins, strict=True):
            for word in found:
                row = self._links.setdefault(example.source.words[word], {})
                row[token] = row.get(token, 0) + 1
