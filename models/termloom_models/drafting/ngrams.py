"""An n-gram model with interpolated Kneser–Ney smoothing, over words, endings or letters."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count, pairwise
from math import exp, log

import numpy as np

from termloom_models.drafting.tokens import END, START, Tokens

DISCOUNT = 0.8
NO_CONTEXT = 0

# The log probability of each token seen there, with the state after it; the state of its shorter context;
# and the log of the share that it leaves to that.
_State = tuple[dict[str, tuple[float, int]], int, float]


class NgramModel:
    """A state is the number of the longest known context of the tokens so far.

    All n-grams are numbered, the shorter ones first, and those with the same context in a row. Number 0 is
    the empty one. Each array has an entry for each n-gram.

    Attributes:
        start: The state before a sequence's first token.
    """

    def __init__(self, sequences: Iterable[Tokens], order: int) -> None:
        numbers: dict[str, int] = defaultdict(count(1).__next__, {START: 0})
        padding = (START,) * (order - 1)
        padded = chain(*((*padding, *sequence, END) for sequence in sequences), padding)
        text = np.fromiter(map(numbers.__getitem__, padded), np.int64)
        self._tokens = list(numbers)

        # For each place in the text, the n-gram that ends there, of each length in turn.
        grams, bounds = np.zeros(len(text), np.int64), [0, 1]
        codes, suffixes = [np.array([-1])], [np.array([0])]
        for length in range(1, order + 1):
            self.start = int(grams[-1])
            distinct, places = np.unique(np.roll(grams, 1) * len(numbers) + text, return_inverse=True)
            codes.append(distinct)
            suffixes.append(np.empty(len(distinct), np.int64))
            suffixes[length][places] = grams
            grams = bounds[-1] + places
            bounds.append(bounds[-1] + len(distinct))
        contexts, self._last_tokens = np.divmod(np.concatenate(codes), len(numbers))
        self._rows = np.searchsorted(contexts, np.arange(bounds[-1] + 1))
        self._shorter = shorter = np.concatenate(suffixes)
        levels = [slice(*edges) for edges in pairwise(bounds[1:])]

        counts = np.bincount(grams[text > 0], minlength=bounds[-1])
        for level in reversed(levels[1:]):
            # A shorter n-gram counts once for each token that it follows.
            counts += np.bincount(shorter[level][counts[level] > 0], minlength=bounds[-1])
        self._is_seen = counts > 0
        totals, kinds = (np.bincount(contexts[1:], each[1:], bounds[-1]) for each in (counts, self._is_seen))
        self._left = DISCOUNT * np.maximum(kinds, 1) / np.maximum(totals, 1)
        self._unseen = -log(10 * kinds[NO_CONTEXT] + 10)

        probabilities, self._after = np.full(bounds[-1], exp(self._unseen)), np.zeros(bounds[-1], np.int64)
        for level in levels:
            context, lower = contexts[level], shorter[level]
            own = np.maximum(counts[level] - DISCOUNT, 0) / np.maximum(totals[context], 1)
            probabilities[level] = own + self._left[context] * probabilities[lower]
            self._after[level] = np.where(
                totals[level], np.arange(level.start, level.stop), self._after[lower]
            )
        self._log_probabilities = np.log(probabilities)
        if not totals[self.start]:
            self.start = NO_CONTEXT
        # Most states are never reached, so each is put into plain Python on first use.
        self._known: list[_State | None] = [None] * bounds[-1]

    def _work_out(self, state: int) -> _State:
        row = slice(*self._rows[state : state + 2].tolist())
        columns = self._is_seen, self._last_tokens, self._log_probabilities, self._after
        steps = {
            self._tokens[token]: (chance, after)
            for is_seen, token, chance, after in zip(*[each[row].tolist() for each in columns], strict=True)
            if is_seen
        }
        self._known[state] = found = steps, self._shorter.item(state), log(self._left.item(state))
        return found

    def follow(self, state: int, tokens: Iterable[str]) -> tuple[float, int]:
        """The log probability of the tokens after a state, and the state after them."""
        known, total = self._known, 0.0
        for token in tokens:
            while True:
                steps, shorter, backoff = known[state] or self._work_out(state)
                if (step := steps.get(token)) is not None:
                    break
                total += backoff
                if state == NO_CONTEXT:
                    step = self._unseen, NO_CONTEXT
                    break
                state = shorter
            total += step[0]
            state = step[1]
        return total, state
