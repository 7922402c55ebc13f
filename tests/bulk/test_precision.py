from math import comb

import pytest
from scipy.stats import binomtest

from termloom.bulk.precision import estimate


@pytest.mark.parametrize(("population", "checked"), [(11, 10), (60, 10), (150, 25)])
def test_the_interval_holds_every_true_precision_in_95_percent_of_draws(population, checked):
    found = [estimate(population, checked, wrong) for wrong in range(checked + 1)]
    for total in range(population + 1):
        draws = sum(
            comb(total, wrong) * comb(population - total, checked - wrong)
            for wrong, each in enumerate(found)
            if each.low <= 1 - total / population <= each.high
        )
        assert draws >= 0.95 * comb(population, checked), total


@pytest.mark.parametrize("wrong", [0, 4, 200])
def test_in_a_large_population_it_is_clopper_and_pearsons(wrong):
    found = estimate(100_000, 200, wrong)
    assert (found.low, found.high) == pytest.approx(binomtest(200 - wrong, 200).proportion_ci(), abs=1e-4)
    assert found.most_wrong_left == round((1 - found.low) * 100_000) - wrong
