import numpy as np
import pytest
from scipy import special

from termloom_models import fit
from termloom_models.methods.default.answer_share import chance_of_an_answer, estimate_odds_factor, reweighed
from tests.models.invented import CYRILLIC, invent_pairs, task_of


def simulated(share, count=20_000):
    """Which terms have an answer, and their chances as a forest that expects 80% would give them."""
    rng = np.random.default_rng(0)
    truth = rng.random(count) < share
    return truth, special.expit(2 * rng.normal(np.where(truth, 1, -1)) + special.logit(0.8))


def share_of(factor):
    return 4 * factor / (1 + 4 * factor)


@pytest.mark.parametrize("share", [0.05, 0.4, 0.9])
def test_the_share_is_found_from_the_scores_alone(share):
    _, chances = simulated(share)
    assert share_of(estimate_odds_factor(chances, 0.8, 0, 0, len(chances))) == pytest.approx(share, abs=0.02)


def test_settling_the_surest_first_does_not_mislead():
    truth, chances = simulated(0.3)
    done = chances > np.quantile(chances, 0.75)
    factor = estimate_odds_factor(chances[~done], 0.8, truth[done].sum(), (~truth[done]).sum(), len(chances))
    assert share_of(factor) == pytest.approx(0.3, abs=0.02)
    left = reweighed(chances[~done, None], factor)
    assert left.mean() == pytest.approx(truth[~done].mean(), abs=0.02)


def test_no_more_terms_have_an_answer_than_there_are_free_targets():
    _, chances = simulated(0.9)
    assert share_of(estimate_odds_factor(chances, 0.8, 0, 0, 2000)) == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("factor", [0.01, 1.0, 30.0])
def test_reweighing_keeps_the_order_and_the_range(factor):
    probabilities = np.random.default_rng(0).random((50, 4)) ** 4
    probabilities[0] = 0
    changed = reweighed(probabilities, factor)
    assert np.array_equal(changed.argsort(), probabilities.argsort())
    assert 0 <= changed.min() <= changed.max() <= 1
    assert np.all(np.sign((changed - probabilities)[1:].round(12)) == np.sign(factor - 1))
    assert chance_of_an_answer(changed)[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("answers", [0, 30, 100])
def test_the_report_says_how_many_open_terms_have_an_answer(answers):
    pairs = invent_pairs(count=200)
    report = fit(task_of(pairs, 100, targets=[target for _, target in pairs[: 100 + answers]])).report
    assert report.top1 > 0.9
    assert report.answerable_share == pytest.approx(answers / 100, abs=0.08)


@pytest.mark.slow
def test_without_seeds_sure_guesses_give_probabilities():
    pairs = invent_pairs(CYRILLIC, cognates=True, count=300)
    model = fit(task_of(pairs[:200], 0, targets=[target for _, target in pairs[100:]]))
    scores = [first.score for (first,) in model.suggest([source for source, _ in pairs[:200]], 1)]
    assert model.report.calibrated
    assert np.mean(scores[:100]) < 0.15
    assert np.mean(scores[100:]) > 0.85
    assert model.report.answerable_share == pytest.approx(0.5, abs=0.1)


def test_a_handful_of_terms_gives_no_probabilities():
    report = fit(task_of(invent_pairs(count=10), 3)).report
    assert (report.calibrated, report.answerable_share) == (False, None)
