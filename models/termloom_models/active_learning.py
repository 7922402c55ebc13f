"""Active learning: the order in which answers would teach a model the most.

A model learns words. A word is worth learning as far as the open terms that have it are in doubt, and less
with each pair that shows it. The term whose words are worth most goes first. That makes them worth less,
so its near-twins fall back.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from termloom_models.text.terms import in_context, stem, word_keys

# What is left of a word's worth after one more pair with it.
FADING = 0.3
# Even a term that looks certain is sometimes wrong.
MIN_DOUBT = 0.05
# A term's own doubt says less about future terms than that of the others with the same word.
OWN_SHARE = 0.3
# The model retrains long before people get this far, so the rest is only sorted.
PLACES_CHOSEN = 2000


def teaching_order(
    terms: Sequence[str], chances: Sequence[Sequence[float]], known: Sequence[str]
) -> list[int]:
    """Indices into `terms`, the most instructive first.

    Args:
        terms: The open source terms.
        chances: For each, the scores of its candidates, best first.
        known: The source terms that have a pair already.
    """
    words = [_words(term) for term in terms]
    doubts = [max(1 - scores[0], MIN_DOUBT) if scores else 1.0 for scores in chances]
    shown = Counter(word for term in known for word in _words(term))
    at_stake: dict[str, float] = defaultdict(float)
    for its_words, doubt in zip(words, doubts, strict=True):
        for word in its_words:
            at_stake[word] += doubt

    def worth(index: int) -> float:
        own = (1 - OWN_SHARE) * doubts[index]
        return math.sqrt(doubts[index]) * sum((at_stake[w] - own) * FADING ** shown[w] for w in words[index])

    # Worth only falls, so a term that still leads once it is valued afresh is the best.
    waiting = [(-worth(index), index) for index in range(len(terms))]
    heapq.heapify(waiting)
    chosen: list[int] = []
    while waiting and len(chosen) < PLACES_CHOSEN:
        _, index = heapq.heappop(waiting)
        if waiting and (fresh := (-worth(index), index)) > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            chosen.append(index)
            shown.update(words[index])
    return chosen + sorted((index for _, index in waiting), key=lambda index: (-worth(index), index))


def _words(term: str) -> list[str]:
    return sorted({piece for word in in_context(word_keys(term)) for piece in stem(word)})
