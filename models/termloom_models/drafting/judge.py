"""The probability that each draft of a term is its translation.

One model shares the probability out among the drafts, and another says how likely it is that any of them is
right. Both start from general weights, and move as far as the project's held-out pairs support.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from termloom_models.drafting.classifier import log_softmax
from termloom_models.drafting.weights import CONFIDENCE, DRAFT
from termloom_models.numerics.arrays import Floats, Mask, starts_of
from termloom_models.numerics.minimising import Loss, minimise

DRAFTS_PER_TERM = 10
RANKING_INERTIA = 10.0
CONFIDENCE_INERTIA = 2.0
_COLUMNS = {name: column for column, name in enumerate(DRAFT)}
_DOUBTFUL = [_COLUMNS[name] for name in CONFIDENCE if name in _COLUMNS]

# The features of a term's drafts, (drafts, features), and which drafts are right.
Options = tuple[Floats, Mask]


@dataclass(frozen=True)
class Judge:
    """Attributes:
    ranking, confidence: Weights in the order of `weights.DRAFT` and `weights.CONFIDENCE`.
    """

    ranking: Floats
    confidence: Floats

    @classmethod
    def of(cls, weights: Mapping[str, Mapping[str, float]]) -> Self:
        """From what `named` gave. A weight that is not named keeps its general value."""
        tables = ("ranking", DRAFT), ("confidence", CONFIDENCE)
        return cls(
            *(np.array([weights.get(key, {}).get(n, w) for n, w in table.items()]) for key, table in tables)
        )

    def named(self) -> dict[str, dict[str, float]]:
        return {
            "ranking": dict(zip(DRAFT, self.ranking.tolist(), strict=True)),
            "confidence": dict(zip(CONFIDENCE, self.confidence.tolist(), strict=True)),
        }

    def taught(self, terms: Sequence[Options]) -> "Judge":
        if not terms:
            return self
        solved = [(features, right) for features, right in terms if right.any()]
        # How sharply drafts can be told apart takes far fewer terms to learn than each weight does.
        scores = [((features @ self.ranking)[:, None], right) for features, right in solved]
        sharpness = fit_choice(scores, np.ones(1), CONFIDENCE_INERTIA)
        ranking = fit_choice(solved, sharpness * self.ranking, RANKING_INERTIA)
        table = np.array([_overview(features, features @ ranking) for features, _ in terms])
        found = np.array([right.any() for _, right in terms])

        def loss(weights: Floats) -> tuple[float, Floats]:
            logits = table @ weights
            return (np.logaddexp(0, logits) - found * logits).sum(), (expit(logits) - found) @ table

        return Judge(ranking, _minimise(loss, self.confidence, CONFIDENCE_INERTIA))

    def best_first(self, features: Floats) -> tuple[list[int], list[float]]:
        """The rows of the best drafts, and their probabilities."""
        scores = features @ self.ranking
        chances = np.exp(log_softmax(scores)) * expit(_overview(features, scores) @ self.confidence)
        rows = np.argsort(-scores, kind="stable")[:DRAFTS_PER_TERM]
        return rows.tolist(), chances[rows].tolist()


def _overview(features: Floats, scores: Floats) -> Floats:
    """The values for `weights.CONFIDENCE`, which describe the best draft."""
    best = features[scores.argmax()]
    length = best[_COLUMNS["tokens"]] + best[_COLUMNS["joint tokens"]] + 1
    lead, echo = log_softmax(scores).max(), best[_COLUMNS["echo pairs"]] / length
    return np.array([1, lead, echo, np.log(length), *best[_DOUBTFUL]])


def fit_choice(terms: Sequence[Options], start: Floats, inertia: float) -> Floats:
    """Weights that make a right row likeliest among each term's rows, and stay near `start`."""
    if not terms:
        return start
    table, right = np.vstack([features for features, _ in terms]), np.hstack([right for _, right in terms])
    sizes = np.array([len(right) for _, right in terms])
    starts, owners = starts_of(sizes), np.repeat(np.arange(len(terms)), sizes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = table @ weights
        of_right = np.where(right, scores, -np.inf)
        every, wanted = np.logaddexp.reduceat(scores, starts), np.logaddexp.reduceat(of_right, starts)
        return (every - wanted).sum(), (
            np.exp(scores - every[owners]) - np.exp(of_right - wanted[owners])
        ) @ table

    return _minimise(loss, start, inertia)


def _minimise(loss: Loss, start: Floats, inertia: float) -> Floats:
    def held_back(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        return value + inertia * ((weights - start) ** 2).sum(), gradient + 2 * inertia * (weights - start)

    return minimise(held_back, start, tol=1e-7)
