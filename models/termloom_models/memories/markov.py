"""Which word each word of a segment translates, by a hidden Markov model (Vogel, Ney and Tillmann, 1996).

Each *word* comes from a *place* in the other language's segment, or from nowhere. The next word's place is
mostly near the last one's. Many segments are worked on at once, filled up with zeros to one size.
"""

import numpy as np

from termloom_models.numerics.arrays import Floats, Mask

# All longer jumps in one direction are equally likely.
LONGEST_JUMP = 7
JUMP_KINDS = 2 * LONGEST_JUMP + 1


def follow(chances: Floats, unlinked: Floats, places: Mask, jumps: Floats) -> tuple[Floats, Floats]:
    """The probability of each link, shaped as `chances`, and how often each kind of jump is expected.

    Args:
        chances: That a place gives a word, (words, segments, places).
        unlinked: That nothing gives it, (words, segments). It is 1 past the end of a segment.
        places: Those that each segment has, (segments, places).
        jumps: The share of each kind of jump, from the longest backward to the longest forward.
    """
    numbers = np.arange(places.shape[1])
    kinds = np.clip(numbers - numbers[:, None], -LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP
    alike = (kinds[:, :, None] == np.arange(JUMP_KINDS)).sum(axis=1)
    moves = (jumps[kinds] / np.take_along_axis(alike, kinds, axis=1)).astype(np.float32)
    leaving = 1 / (places @ moves.T)

    departures, arrivals = np.empty_like(chances), np.empty_like(chances)
    totals = np.empty((*unlinked.shape, 1), np.float32)
    here = (places / (1 + numbers) ** 2).astype(np.float32)
    for word in range(len(chances)):
        departures[word] = here * leaving
        arrivals[word] = departures[word] @ moves
        here = arrivals[word] * chances[word] + here * unlinked[word, :, None]
        totals[word] = here.sum(axis=1, keepdims=True)
        here /= totals[word]

    onward = np.empty_like(chances)
    rest = np.ones_like(here)
    for word in reversed(range(len(chances))):
        rest /= totals[word]
        onward[word] = rest * chances[word]
        rest = (onward[word] @ moves.T) * leaving + rest * unlinked[word, :, None]
    made = moves * (departures.reshape(-1, len(numbers)).T @ onward.reshape(-1, len(numbers)))
    return arrivals * onward, np.bincount(kinds.ravel(), made.ravel(), JUMP_KINDS).astype(float)
