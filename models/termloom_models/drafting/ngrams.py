"""An n-gram model with interpolated Kneser–Ney smoothing, over words, endings or letters."""

from collections import Counter
from collections.abc import Iterable
from math import exp, log

from termloom_models.drafting.tokens import END, START, Tokens

DISCOUNT = 0.8
NO_CONTEXT = 0

# The log probability of each token seen there, with the state after it; the state of its shorter context;
# and the log of the share that it leaves to that.
_State = tuple[dict[str, tuple[float, int]], int, float]


class NgramModel:
    """A state is the number of the longest known context of the tokens so far.

    Attributes:
        start: The state before a sequence's first token.
    """

    def __init__(self, sequences: Iterable[Tokens], order: int) -> None:
        padding = (START,) * (order - 1)
        padded = [(*padding, *sequence, END) for sequence in sequences]
        counts = [Counter([text[i : i + order] for text in padded for i in range(len(text) - order + 1)])]
        for _ in range(order - 1):
            # A shorter n-gram counts once for each token that it follows.
            counts.insert(0, Counter([gram[1:] for gram in counts[0]]))
        states: dict[Tokens, int] = {(): NO_CONTEXT}
        rows: list[dict[str, int]] = [{}]
        for level in counts:
            for gram, count in level.items():
                state = states.setdefault(gram[:-1], len(rows))
                if state == len(rows):
                    rows.append({})
                rows[state][gram[-1]] = count
        self.start = states.get(padding, NO_CONTEXT)
        self._unseen = -log(10 * len(rows[NO_CONTEXT]) + 10)
        self._states, self._contexts, self._rows = states, list(states), rows
        # Most states are never reached, so each is worked out on first use.
        self._known: list[_State | None] = [None] * len(rows)

    def _work_out(self, state: int) -> _State:
        context, row = self._contexts[state], self._rows[state]
        shorter = self._states[context[1:]]
        lower_steps = (self._known[shorter] or self._work_out(shorter))[0] if context else None
        total = sum(row.values()) or 1
        left = DISCOUNT * max(len(row), 1) / total
        steps = {}
        for token, count in row.items():
            lower, after = lower_steps[token] if lower_steps else (self._unseen, NO_CONTEXT)
            probability = (count - DISCOUNT) / total + left * exp(lower)
            steps[token] = log(probability), self._states.get((*context, token), after)
        self._known[state] = found = steps, shorter, log(left)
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
