"""The translations that a memory has for a term, each with the probability that it is the right one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from termloom_models.drafting.classifier import log_softmax
from termloom_models.drafting.judge import fit_choice
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.memories.memory import Memory
from termloom_models.memories.options import Option, options_for
from termloom_models.memories.weights import WEIGHTS
from termloom_models.numerics.arrays import Floats, Mask, even_sample
from termloom_models.task import Pair

MOST_SEEDS_TRIED, MOST_LESSONS = 3000, 400
INERTIA = 3.0


class Translation(NamedTuple):
    """`chance` is that of all its inflections together."""

    text: str
    chance: float


@dataclass(frozen=True)
class Translator:
    memory: Memory
    weights: Mapping[str, float] = field(default_factory=lambda: WEIGHTS)

    def taught(self, seeds: Sequence[Pair]) -> "Translator":
        """With the weights moved as far as the seeds that occur in the memory support."""
        weights = fit_choice(lessons(self.memory, seeds, MOST_LESSONS), self._vector, INERTIA)
        return Translator(self.memory, dict(zip(WEIGHTS, weights.tolist(), strict=True)))

    def translate(self, term: str) -> list[tuple[Option, float]]:
        """Best first. What the probabilities lack of 1 is the chance that none is right."""
        options = options_for(self.memory, term)
        chances = np.exp(log_softmax(_table(options) @ self._vector))[:-1].tolist()
        return sorted(zip(options, chances, strict=True), key=lambda scored: -scored[1])

    def best(self, term: str) -> Translation | None:
        if not (options := self.translate(term)):
            return None
        first = options[0][0]
        return Translation(
            first.text, sum(chance for each, chance in options if each.wording == first.wording)
        )

    @property
    def _vector(self) -> Floats:
        return np.array([self.weights.get(name, general) for name, general in WEIGHTS.items()])


def lessons(memory: Memory, pairs: Sequence[Pair], most: int) -> list[tuple[Floats, Mask]]:
    """For sources that occur, the features of their options, and which are right."""
    answers: dict[str, set[Tokens]] = defaultdict(set)
    for source, target in sorted(pairs):
        answers[source].add(tokenise(target))
    sources, found = list(answers), []
    for number in np.random.default_rng(0).permutation(even_sample(len(sources), MOST_SEEDS_TRIED)).tolist():
        if options := options_for(memory, sources[number]):
            right = [tokenise(option.text) in answers[sources[number]] for option in options]
            found.append((_table(options), np.array([*right, not any(right)])))
            if len(found) == most:
                break
    return found


def _table(options: Sequence[Option]) -> Floats:
    """A row for each option, and a last one of zeros for "none of these"."""
    rows = [[option.features.get(name, 0) for name in WEIGHTS] for option in options]
    return np.array([*rows, [0] * len(WEIGHTS)], float)
