"""Drafts from outside engines, judged beside the project's own.

An engine's text that is one of the own drafts makes that likelier. Any other competes with the chance that
all the own drafts are wrong. What both are worth is learnt for each engine, on held-out seeds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from termloom_models.drafting.classifier import log_softmax
from termloom_models.drafting.judge import fit_choice
from termloom_models.drafting.tokens import Tokens
from termloom_models.numerics.arrays import Floats

# Before any seed has shown an engine's worth, a text of its own is right about one time in five.
ENGINE = {"agrees": 1.5, "alone": -1.3, "resemblance": 2.0, "later": -1.5}
OWN = {"own odds": 1.0}
USUAL_RESEMBLANCE = 0.6
INERTIA = 0.5
LEAST_CHANCE = 1e-4


class Contest(NamedTuple):
    """The drafts of one term.

    Attributes:
        own: The drafter's, each with its probability.
        outside: Each engine's, best first.
    """

    own: Mapping[Tokens, float]
    outside: Mapping[str, Sequence[Tokens]]

    @property
    def entries(self) -> list[Tokens]:
        return list(dict.fromkeys([*self.own, *(text for texts in self.outside.values() for text in texts)]))


@dataclass(frozen=True)
class Referee:
    """Attributes:
    weights: That of `OWN`, and then those of `ENGINE` for each engine.
    """

    engines: list[str]
    weights: list[float]

    @classmethod
    def taught(cls, engines: list[str], trials: Sequence[tuple[Contest, set[Tokens]]]) -> "Referee":
        """From held-out terms with their answers."""
        general = cls(engines, [*OWN.values(), *[*ENGINE.values()] * len(engines)])
        choices = []
        for contest, answers in trials:
            right = [entry in answers for entry in contest.entries]
            choices.append((general._features(contest), np.array([*right, not any(right)])))
        return cls(engines, fit_choice(choices, np.array(general.weights), INERTIA).tolist())

    def probabilities(self, contest: Contest) -> dict[Tokens, float]:
        chances = np.exp(log_softmax(self._features(contest) @ self.weights))
        return dict(zip(contest.entries, chances[:-1].tolist(), strict=True))

    def _features(self, contest: Contest) -> Floats:
        """A row for each entry, and a last one of zeros for "none of these"."""
        rows = {entry: row for row, entry in enumerate(contest.entries)}
        none = max(1 - sum(contest.own.values()), LEAST_CHANCE)
        own = np.zeros((len(rows) + 1, 1))
        own[: len(contest.own), 0] = np.log(np.maximum([*contest.own.values()], LEAST_CHANCE) / none)
        by_engine = np.zeros((len(rows) + 1, len(self.engines), len(ENGINE)))
        offered = set(contest.own)
        for engine, texts in sorted(contest.outside.items()):
            for place, text in enumerate(texts):
                if text in offered:
                    values = 1, 0, 0.0, place > 0
                else:
                    values = 0, 1, _resemblance(text, contest.own), place > 0
                by_engine[rows[text], self.engines.index(engine)] = values
                offered.add(text)
        return np.hstack([own, by_engine.reshape(len(own), -1)])


def _resemblance(text: Tokens, own: Mapping[Tokens, float]) -> float:
    shares = [Indel.normalized_similarity("".join(text), "".join(draft)) for draft in own]
    return max(shares, default=USUAL_RESEMBLANCE) - USUAL_RESEMBLANCE
