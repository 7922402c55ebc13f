import io

from termloom_models import fit, load
from tests.models.invented import invent_pairs, task_of


def test_wrong_pairs_are_doubted_with_their_right_target():
    pairs = invent_pairs(count=180)
    (seed, seed_answer), (taken, taken_answer) = pairs[0], pairs[150]
    wrong_seed, wrong_taken = (seed, pairs[-1][1]), (taken, pairs[-2][1])
    model = fit(task_of(pairs, 0, seeds=[wrong_seed, *pairs[1:150]], taken=[wrong_taken, *pairs[151:160]]))

    doubts = model.report.doubts
    assert {(d.source, d.target, d.rival) for d in doubts[:2]} == {
        (*wrong_seed, seed_answer),
        (*wrong_taken, taken_answer),
    }
    assert len(doubts) <= 5

    file = io.BytesIO()
    model.save(file)
    file.seek(0)
    assert load(file).report.doubts[0].rival == doubts[0].rival
