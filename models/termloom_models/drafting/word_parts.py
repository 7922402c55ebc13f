"""Translations of unseen compounds, from the beginnings and the ends of known words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import log

from termloom_models.task import Pair

SHORTEST_PART = 3
MOST_WITNESSES = 40
PER_PART = 3
BEST = 4


class WordParts:
    def __init__(self, words: Sequence[Pair]) -> None:
        self._heads = _Beginnings(words)
        self._tails = _Beginnings([(word[::-1], made[::-1]) for word, made in words])

    def join(self, word: str) -> list[tuple[str, float]]:
        """Possible translations with the logarithm of their support, best first."""
        support: dict[str, float] = defaultdict(float)
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            for head, head_share in self._heads.translate(word[:cut]):
                for tail, tail_share in self._tails.translate(word[cut:][::-1]):
                    support[head + tail[::-1]] += head_share * tail_share
        best = sorted(support.items(), key=lambda entry: -entry[1])[:BEST]
        return [(text, log(share)) for text, share in best]


class _Beginnings:
    """A beginning of source words means what their translations begin with, and few others do."""

    def __init__(self, words: Sequence[Pair]) -> None:
        self._words = sorted(words)
        self._uses = Counter(made[:end] for _, made in words for end in range(1, len(made) + 1))
        self.translate = lru_cache(1 << 14)(self._translate)

    def _translate(self, part: str) -> list[tuple[str, float]]:
        start, stop = (bisect_left(self._words, (bound, "")) for bound in (part, part + "\U0010ffff"))
        witnesses = self._words[start : stop : (stop - start) // MOST_WITNESSES + 1]
        votes: dict[str, float] = defaultdict(float)
        for word, made in witnesses:
            # The part's translation takes about the same share of its word.
            expected = len(made) * len(part) / len(word)
            for end in range(max(1, round(expected) - 1), min(round(expected) + 1, len(made)) + 1):
                votes[made[:end]] += 1 / (1 + 2 * (end - expected) ** 2)
        shares = [
            (made, vote / (len(witnesses) + 0.5) * min(1, (stop - start) / self._uses[made]) ** 0.3)
            for made, vote in votes.items()
        ]
        return sorted(shares, key=lambda entry: -entry[1])[:PER_PART]
