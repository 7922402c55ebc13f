import random

from termloom_models import fit
from tests.models.invented import CYRILLIC, invent_pairs, task_of, top1

PAIRS = invent_pairs(CYRILLIC, count=120)


def initials(term):
    return "".join(word[0] for word in term.split()).upper()


def test_abbreviations_are_matched_with_their_long_forms_and_with_translations_of_those():
    rng = random.Random(0)
    # Terms of four to six words, whose initials are seldom another's.
    long = [(f"{a} {b}", f"{y} {x}") for (a, x), (b, y) in (rng.sample(PAIRS, 2) for _ in range(75))]
    kinds = [
        [(source, initials(source)) for source, _ in long[:25]],
        [(initials(source), source) for source, _ in long[25:50]],
        [(initials(source), target) for source, target in long[50:]],
    ]
    seeds = [*PAIRS, *(pair for kind in kinds for pair in kind[:15])]
    model = fit(task_of([*seeds, *(pair for kind in kinds for pair in kind[15:])], len(seeds)))
    assert min(top1(model, kind[15:]) for kind in kinds) >= 0.8
