"""Competition: a target that suits another open term better is less likely to be this term's answer.

The terms' odds are reconciled by belief propagation for a matching in which any term may stay single.
A term *claims* a target by its odds for it, relative to its other options. A target's odds then fall,
for each term, with the claims of the others.
"""

from dataclasses import dataclass

import numpy as np

from termloom_models.numerics.arrays import Floats, Ints, Mask

ROUNDS = 6
# Two terms can share a translation, so that no claim shuts the others out altogether.
MAX_CLAIM = 100.0
CLAIM_WEIGHT = 0.5
NO_RIVAL = -12.0


@dataclass(frozen=True)
class Rivalry:
    """What other concepts make of some terms' candidates. Every array is (terms, width).

    Attributes:
        claims: The sum of the claims of the open ones.
        best_open: The highest affinity that an open one has for the target.
        best_any: The same among all, which shows a target that suits everything.
    """

    claims: Floats
    best_open: Floats
    best_any: Floats

    def __getitem__(self, index: Ints | Mask | slice) -> "Rivalry":
        return Rivalry(self.claims[index], self.best_open[index], self.best_any[index])

    @classmethod
    def facing(cls, standings: Floats, targets: Ints) -> "Rivalry":
        """For terms that took no part in the competition that left these standings."""
        return cls(*standings[:, targets].astype(np.float64))


def compete(
    targets: Ints, affinity: Floats, odds: Floats, concepts: Ints, is_open: Mask, target_count: int
) -> tuple[Rivalry, Floats]:
    """Let all source terms compete.

    Args:
        targets: Their candidates, (terms, width).
        affinity: The log odds of each if it were free, and -inf for one that is ruled out.
        odds: The odds with taken targets penalised.
        concepts: For each term, its concept. Synonyms are not rivals.
        is_open: Which terms make claims.

    Returns:
        Each term's rivalry, and the standings (3, targets) for `Rivalry.facing`.
    """
    # A bid is one concept's interest in one target. Where synonyms share it, the first cell stands for all.
    bid_of, bid_targets = np.arange(targets.size).reshape(targets.shape), targets.ravel()
    rows = np.flatnonzero(np.bincount(concepts)[concepts] > 1)
    codes = concepts[rows, None] * np.int64(target_count) + targets[rows]
    _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    bid_of[rows] = bid_of[rows].ravel()[firsts][places]
    repeats = np.flatnonzero(bid_of.ravel() != np.arange(targets.size))

    def per_bid(values: Floats, floor: float) -> Floats:
        highest = np.maximum(values.ravel(), floor)
        np.maximum.at(highest, bid_of.ravel()[repeats], highest[repeats])
        highest[repeats] = floor
        return highest

    free_odds = np.exp(affinity) * is_open[:, None]
    others = np.zeros(targets.shape)
    for _ in range(ROUNDS):
        claims = CLAIM_WEIGHT * free_odds / (1 + sum_of_others(odds / (1 + others)))
        bid_claims = per_bid(claims / (1 + claims / MAX_CLAIM), 0.0)
        totals = np.bincount(bid_targets, bid_claims, target_count)
        others = np.maximum(totals[targets] - bid_claims[bid_of], 0)

    open_affinity = np.where(is_open[:, None], affinity, -np.inf)
    best_open, rival_open = _best_rivals(bid_targets, per_bid(open_affinity, NO_RIVAL), target_count)
    best_any, rival_any = _best_rivals(bid_targets, per_bid(affinity, NO_RIVAL), target_count)
    standings = np.stack([totals, best_open, best_any]).astype(np.float32)
    return Rivalry(others, rival_open[bid_of], rival_any[bid_of]), standings


def _best_rivals(targets: Ints, values: Floats, target_count: int) -> tuple[Floats, Floats]:
    """The highest bid for each target (target_count,), and for each bid the highest other one (bids,)."""
    best, second = np.full((2, target_count), NO_RIVAL)
    np.maximum.at(best, targets, values)
    leading = np.flatnonzero(values == best[targets])
    is_leader = np.zeros(len(values), bool)
    is_leader[leading[np.unique(targets[leading], return_index=True)[1]]] = True
    np.maximum.at(second, targets[~is_leader], values[~is_leader])
    return best, np.where(is_leader, second[targets], best[targets])


def sum_of_others(values: Floats) -> Floats:
    """For each cell, the sum of the rest of its row."""
    rest: Floats = np.maximum(values.sum(axis=1, keepdims=True) - values, 0)
    return rest


def shares(odds: Floats) -> Floats:
    """Odds against "no answer" (terms, width) as probabilities."""
    probabilities: Floats = odds / (1 + odds.sum(axis=1, keepdims=True))
    return probabilities
