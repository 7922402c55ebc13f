"""Translations of unseen compounds, from the beginnings and the ends of known words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from termloom_models.task import Pair

SHORTEST_PART = 3
PER_PART = 3
BEST = 4

# For each part of a source word, the votes for its translations.
Votes = dict[str, dict[str, float]]


class WordParts:
    """Each known word is cut in two in every way. Its translation is cut where other words' are, too."""

    def __init__(self, words: Sequence[Pair]) -> None:
        cuts = [
            (word[:cut], word[cut:], list(_halves(made, cut / len(word))))
            for word, made in words
            for cut in range(2, len(word) - 1)
        ]
        heads = Counter([(head, left) for head, _, halves in cuts for left, _, _ in halves])
        tails = Counter([(tail, right) for _, tail, halves in cuts for _, right, _ in halves])
        self._heads: Votes = defaultdict(dict)
        self._tails: Votes = defaultdict(dict)
        for word, made in words:
            self._heads[word][made] = self._tails[word][made] = 1
        for head, tail, halves in cuts:
            support = [fit * heads[head, left] * tails[tail, right] for left, right, fit in halves]
            total = sum(support)
            of_head, of_tail = self._heads[head], self._tails[tail]
            for (left, right, _), share in zip(halves, support, strict=True):
                of_head[left] = of_head.get(left, 0) + share / total
                of_tail[right] = of_tail.get(right, 0) + share / total

    def join(self, word: str) -> list[tuple[str, float]]:
        """Possible translations with the logarithm of their support, best first."""
        support: dict[str, float] = defaultdict(float)
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            if (heads := self._heads.get(word[:cut])) and (tails := self._tails.get(word[cut:])):
                best_tails = _shares(tails)
                for head, head_share in _shares(heads):
                    for tail, tail_share in best_tails:
                        support[head + tail] += head_share * tail_share
        best = sorted(support.items(), key=lambda entry: -entry[1])[:BEST]
        return [(text, log(share)) for text, share in best]


def _halves(made: str, share: float) -> Iterator[tuple[str, str, float]]:
    """The ways to cut a translation near this share of its length, each with how near it is."""
    expected = len(made) * share
    for cut in range(max(1, round(expected) - 1), min(round(expected) + 2, len(made))):
        yield made[:cut], made[cut:], 1 / (1 + (cut - expected) ** 2)


def _shares(votes: dict[str, float]) -> list[tuple[str, float]]:
    total = sum(votes.values()) + 0.5
    return [
        (made, votes[made] / total) for made in sorted(votes, key=votes.__getitem__, reverse=True)[:PER_PART]
    ]
