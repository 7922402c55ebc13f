"""Move the boundary between the translations of two words to where the other pairs suggest.

Links are found token by token, so a word often takes a character from its neighbour. Whole translations
show the mistake: the word has that one nowhere else.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import log

from termloom_models.drafting.tokens import Tokens

ROUNDS = 2
# The probability of each token of a translation that no other pair has.
NOVELTY = 0.05
# In log odds, how much better a boundary must be than the one that the links gave.
INERTIA = 1.0

# A pair's content words, its target tokens, and the words that each of those translates.
Aligned = tuple[Sequence[str], Tokens, list[list[int]]]


def mend_boundaries(pairs: Sequence[Aligned]) -> None:
    """Changes the pairs' origins in place."""
    counts = Counter(
        (words[word], target[start:end])
        for words, target, origins in pairs
        for word, start, end in _runs(origins)
    )

    def fit(word: str, tokens: Tokens) -> float:
        return log(counts.get((word, tokens), 0) + NOVELTY ** len(tokens))

    for words, target, origins in [*pairs] * ROUNDS:
        for before, after in pairwise(_runs(origins)):
            (_, start, cut), (_, next_start, end) = before, after
            if cut != next_start or end - start < 3:
                continue
            left, right = words[before[0]], words[after[0]]
            counts.subtract([(left, target[start:cut]), (right, target[cut:end])])
            best = max(
                (
                    fit(left, target[start:place]) + fit(right, target[place:end]) + INERTIA * (place == cut),
                    place,
                )
                for place in range(start + 1, end)
            )[1]
            counts.update([(left, target[start:best]), (right, target[best:end])])
            if best != cut:
                origins[start:end] = [[before[0]]] * (best - start) + [[after[0]]] * (end - best)
                break


def _runs(origins: list[list[int]]) -> Iterator[tuple[int, int, int]]:
    """Each stretch of tokens that translates one word: the word, the start and the end."""
    start = 0
    for words, group in groupby(origins):
        end = start + len(list(group))
        if len(words) == 1:
            yield words[0], start, end
        start = end
