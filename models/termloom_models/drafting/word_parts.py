"""Translations of unseen compounds, from the beginnings and the ends of known words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from termloom_models.task import Pair

SHORTEST_PART = 3
# Of a known word, whose parts are only counted.
SHORTEST_COUNTED = 2
PER_PART = 3
BEST = 4
HEAD, TAIL = 0, 1


class WordParts:
    """A known word is cut in two in every way. Its translation is cut where other words' are, too.

    Few of all the parts are ever asked for, so each is worked out on first use.
    """

    def __init__(self, words: Sequence[Pair]) -> None:
        # By their spelling from the start and from the end, so that those with a part stand together.
        self._sorted = [
            sorted((_read_from(side, word), word, made) for word, made in words) for side in (HEAD, TAIL)
        ]
        self._counts: dict[tuple[int, str], Counter[str]] = {}
        self._best: dict[tuple[int, str], list[tuple[str, float]]] = {}

    def join(self, word: str) -> list[tuple[str, float]]:
        """Possible translations with the logarithm of their support, best first."""
        support: dict[str, float] = defaultdict(float)
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            if self._having(HEAD, word[:cut]) and self._having(TAIL, word[cut:]):
                for head, head_share in self._translations(HEAD, word[:cut]):
                    for tail, tail_share in self._translations(TAIL, word[cut:]):
                        support[head + tail] += head_share * tail_share
        best = sorted(support.items(), key=lambda entry: -entry[1])[:BEST]
        return [(text, log(share)) for text, share in best]

    def _translations(self, side: int, part: str) -> list[tuple[str, float]]:
        """The best few, with their shares of the votes. Each word that has the part has one vote."""
        if (side, part) not in self._best:
            votes: dict[str, float] = defaultdict(float)
            votes.update({made: 1 for _, word, made in self._having(side, part) if word == part})
            for head, tail, halves in self._cuts(side, part):
                lefts, rights = self._counted(HEAD, head), self._counted(TAIL, tail)
                support = [fit * lefts[left] * rights[right] for left, right, fit in halves]
                for (left, right, _), share in zip(halves, support, strict=True):
                    votes[right if side == TAIL else left] += share / sum(support)
            total = sum(votes.values()) + 0.5
            best = sorted(votes, key=votes.__getitem__, reverse=True)[:PER_PART]
            self._best[side, part] = [(made, votes[made] / total) for made in best]
        return self._best[side, part]

    def _counted(self, side: int, part: str) -> Counter[str]:
        """For each text, how many translations could be cut so that it stands for the part."""
        if (side, part) not in self._counts:
            found = [
                right if side == TAIL else left
                for *_, halves in self._cuts(side, part)
                for left, right, _ in halves
            ]
            self._counts[side, part] = Counter(found)
        return self._counts[side, part]

    def _cuts(self, side: int, part: str) -> Iterator[tuple[str, str, list[tuple[str, str, float]]]]:
        for _, word, made in self._having(side, part):
            if len(word) - len(part) >= SHORTEST_COUNTED:
                cut = len(word) - len(part) if side == TAIL else len(part)
                yield word[:cut], word[cut:], list(_halves(made, cut / len(word)))

    def _having(self, side: int, part: str) -> list[tuple[str, str, str]]:
        words, key = self._sorted[side], _read_from(side, part)
        return words[bisect_left(words, (key,)) : bisect_left(words, (key + "\U0010ffff",))]


def _read_from(side: int, text: str) -> str:
    return text[::-1] if side == TAIL else text


def _halves(made: str, share: float) -> Iterator[tuple[str, str, float]]:
    """The ways to cut a translation near this share of its length, each with how near it is."""
    expected = len(made) * share
    for cut in range(max(1, round(expected) - 1), min(round(expected) + 2, len(made))):
        yield made[:cut], made[cut:], 1 / (1 + (cut - expected) ** 2)
