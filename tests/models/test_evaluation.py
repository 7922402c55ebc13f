import io
import random

import pytest

from termloom_models import Candidate, Task, TrainingError, fit, load
from termloom_models.evaluation import hold_out, measure


def ranking(*terms, score=0.9):
    return [Candidate(term, score) for term in terms]


def test_figures_match_a_worked_example():
    answers = {"a": frozenset({"x", "y"}), "b": frozenset({"z"}), "c": frozenset()}
    rankings = {"a": ranking("X", "q", "y"), "b": ranking("q", "z", score=0.35), "c": ranking("q", score=0.3)}
    figures = measure(answers, rankings)
    assert (figures.top[1], figures.top[2], figures.cover98) == (0.5, 1, 0.5)
    assert figures.precision[3] == pytest.approx((2 / 3 + 1 / 3) / 2)
    assert figures.map == pytest.approx(((1 + 2 / 3) / 2 + 1 / 2) / 2)
    assert figures.ece == pytest.approx((0.1 + 0.65) / 3)


@pytest.mark.parametrize("seed", range(5))
def test_a_source_is_never_on_both_sides_of_the_split(seed):
    chance = random.Random(seed)
    pairs = [(chance.choice(["s", "S", "ś"]) + str(chance.randrange(200)), f"t{n}") for n in range(400)]
    split = hold_out(Task(("en", "fr"), [], [], pairs))
    held, learnt = {source[1:] for source in split.answers}, {source[1:] for source, _ in split.task.seeds}
    assert held.isdisjoint(learnt)
    assert len(held) == pytest.approx(len(held | learnt) / 5, abs=1)
    assert set().union(*split.answers.values()) <= set(split.task.targets)
    hidden = {target for source, target in pairs if split.answers.get(source) == frozenset()}
    assert hidden
    assert hidden.isdisjoint(split.task.targets)
    assert hold_out(Task(("en", "fr"), [], [], pairs[::-1])) == split


def test_synonyms_are_held_out_together_and_an_answer_is_hidden_in_every_case():
    pairs = [(f"{name}{n}", f"t{n}") for n in range(50) for name in ("a", "b", "B")]
    targets = [f"{letter}{n}" for n in range(50) for letter in "tT"]
    split = hold_out(Task(("en", "fr"), [], targets, pairs, synonyms={f"a{n}": [f"b{n}"] for n in range(50)}))
    assert {source[1:] for source in split.answers}.isdisjoint(source[1:] for source, _ in split.task.seeds)
    assert len(split.task.targets) == 2 * 48


def test_seeds_in_another_case_count_for_the_lexicons_terms():
    task = Task(("en", "fr"), ["Liver"], ["Foie", "Livre"], [["liver", "foie"]])
    assert fit(task).suggest(["Liver"], 1) == [[("Foie", 1.0)]]


def test_too_few_pairs_are_refused():
    with pytest.raises(TrainingError, match="10 source terms or more"):
        hold_out(Task(("en", "fr"), [], [], [("a", "b")]))


def test_the_spelling_baseline_leaves_out_rejections_and_survives_saving():
    task = Task(("en", "fr"), ["otitis"], ["toux", "otite", "otitis"], rejected=[("otitis", "otitis")])
    model, file = fit(task, method="spelling"), io.BytesIO()
    assert [candidate.term for candidate in model.suggest(["otitis"], 5)[0]] == ["otite", "toux"]
    model.save(file)
    file.seek(0)
    assert load(file).suggest(["otitis", "tou"], 5) == model.suggest(["otitis", "tou"], 5)
