"""How many terms have an answer on offer, and what that does to each candidate's probability.

The forest learns on terms of which most have an answer. Where few have one, it would be too sure. The true
share is estimated from the scores themselves, by EM (Saerens, Latinne and Decaestecker, 2002).
"""

import numpy as np

from termloom_models.numerics.arrays import Floats

# The share starts as in training, as firmly as if so many terms had shown it.
PRIOR_TERMS = 5
MAX_ROUNDS = 500
TOLERANCE = 1e-6


def chance_of_an_answer(probabilities: Floats) -> Floats:
    """That any of a term's candidates is right: (terms, width) to (terms,)."""
    chances: Floats = 1 - np.prod(1 - probabilities, axis=1)
    return chances


def reweighed(probabilities: Floats, factors: Floats | float) -> Floats:
    """After multiplying each candidate's odds against "no answer" by its factor: (terms, width)."""
    answered, weighted = chance_of_an_answer(probabilities), probabilities * factors
    mean_factors = weighted.sum(axis=1) / (probabilities.sum(axis=1) + 1e-300)
    changed: Floats = np.minimum(weighted / (1 - answered + answered * mean_factors)[:, None], 1)
    return changed


def estimate_odds_factor(
    chances: Floats, trained_share: float, answered: int, unanswered: int, free_targets: int
) -> float:
    """By how much an answer is likelier in this project than in training, as a factor on the odds.

    The terms that people have settled count together with the open ones. Where the surest are settled first,
    neither kind alone is a fair sample, but both together are the whole project.

    Args:
        chances: For each open concept, its chance of an answer if `trained_share` of all terms have one.
        answered, unanswered: How many settled terms had an answer on offer, and how many had none.
        free_targets: No more open concepts than this can have an answer of their own.
    """
    terms = len(chances) + answered + unanswered + PRIOR_TERMS
    factor = 1.0
    for _ in range(MAX_ROUNDS):
        expected = float(np.sum(factor * chances / (1 - chances + factor * chances)))
        share = (min(expected, free_targets) + answered + PRIOR_TERMS * trained_share) / terms
        previous, factor = factor, _odds(share) / _odds(trained_share)
        if abs(factor - previous) < TOLERANCE * previous:
            break
    return factor


def _odds(share: float) -> float:
    return share / (1 - share)
