"""What a random sample says about the pairs that it was drawn from."""

from bisect import bisect_left
from dataclasses import dataclass

# The chance that is left on each side of a 95% interval.
TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    precision: float
    low: float
    high: float
    # The same interval, as the number of wrong pairs outside the sample.
    fewest_wrong_left: int
    most_wrong_left: int


def estimate(population: int, checked: int, wrong: int) -> Estimate:
    """The exact hypergeometric interval, which holds the truth in at least 95% of draws at any precision."""
    from scipy.stats import hypergeom

    # Every number of wrong pairs in the population that could have given this sample.
    totals = range(wrong, wrong + population - checked + 1)
    fewest = bisect_left(totals, True, key=lambda n: hypergeom.sf(wrong - 1, population, n, checked) > TAIL)
    most = bisect_left(totals, True, key=lambda n: hypergeom.cdf(wrong, population, n, checked) <= TAIL) - 1
    low, high = (1 - totals[left] / population for left in (most, fewest))
    return Estimate(1 - wrong / checked, low, high, fewest, most)
