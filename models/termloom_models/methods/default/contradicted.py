"""A candidate that contradicts its term loses most of its probability, however alike the two look.

The views judge a pair as a whole, and one wrong word among many right ones weighs little there.
"""

from collections.abc import Sequence

import numpy as np

from termloom_models.contradictions import Contradiction, ContradictionFinder, Difference
from termloom_models.methods.default.answer_share import reweighed
from termloom_models.numerics.arrays import Floats, Ints

# Less likely candidates are not worth the time.
MIN_PROBABILITY = 0.02
ODDS_FACTOR = 0.1
# About half of a real dictionary's warnings are justified, and more of those among mere candidates.
CEILING = 0.4
# No free translation changes a unit or a sign.
CEILING_FOR_UNITS_AND_SIGNS = 0.05


def ceiling(found: Contradiction) -> float:
    """The most that a candidate with this contradiction can score."""
    return CEILING_FOR_UNITS_AND_SIGNS if found.kind in (Difference.UNITS, Difference.SIGNS) else CEILING


def demote_contradicted(
    finder: ContradictionFinder,
    terms: Sequence[str],
    targets: Sequence[str],
    candidates: Ints,
    probabilities: Floats,
) -> Floats:
    """`candidates` are numbers of `targets`. They and their probabilities are (terms, width)."""
    ceilings = np.ones(probabilities.shape)
    for row, place in zip(*np.nonzero(probabilities > MIN_PROBABILITY), strict=True):
        if found := finder.find(terms[row], targets[candidates[row, place]]):
            ceilings[row, place] = ceiling(found)
    contradicted = ceilings < 1
    rows, demoted = contradicted.any(axis=1), probabilities.copy()
    demoted[rows] = reweighed(probabilities[rows], np.where(contradicted[rows], ODDS_FACTOR, 1))
    demoted *= ceilings
    return demoted
