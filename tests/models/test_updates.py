"""Updates through the library's interface."""

import io
from dataclasses import replace

import pytest

from termloom_models import fit, load, update
from termloom_models.memories import Memory
from tests.models.invented import invent_pairs, task_of, top1

PAIRS = invent_pairs(count=240)
SEEDS, NEXT, OPEN = PAIRS[:150], PAIRS[150:180], PAIRS[180:]
TASK = task_of(PAIRS, len(SEEDS))
(WORD, ITS_TRANSLATION), (OTHER, OTHERS_TRANSLATION) = ((s.split()[0], t.split()[-1]) for s, t in SEEDS[:2])
# Two terms with a word that nothing has taught, and that the lexicon has no answers for.
TYPED, TWIN = (f"quixo {WORD}", f"{ITS_TRANSLATION} wyhcej"), f"quixo {OTHER}"
TASK = replace(TASK, sources=[*TASK.sources, TYPED[0], TWIN])
WITH_TYPED = replace(TASK, seeds=[*SEEDS, TYPED], targets=[*TASK.targets, TYPED[1]])


@pytest.fixture(scope="module")
def model():
    return fit(TASK, drafts=True)


def texts(model, term):
    return [candidate.term for candidate in model.suggest([term], 20)[0]]


def saved(model):
    file = io.BytesIO()
    model.save(file)
    return io.BytesIO(file.getvalue())


def test_nothing_new_changes_nothing(model):
    same = update(model, TASK)
    assert same.changed == set()
    assert same.model.report.held_out_ranks == model.report.held_out_ranks
    assert same.model.suggest(TASK.sources, 1) == model.suggest(TASK.sources, 1)


def test_new_pairs_are_learnt_and_the_old_model_stays_as_it_was(model):
    before = saved(model).getvalue()
    updated = update(model, task_of(PAIRS, 180)).model
    assert updated.report.seed_pairs == 180
    assert updated.suggest([source for source, _ in NEXT], 1) == [[(target, 1)] for _, target in NEXT]
    assert top1(updated, OPEN) >= 0.95
    assert saved(model).getvalue() == before


def test_a_typed_word_reaches_other_drafts_and_leaves_them_when_it_is_withdrawn(model):
    assert not any("wyhcej" in text for text in texts(model, TWIN))
    taught, changed = update(model, WITH_TYPED)
    assert texts(taught, TWIN)[0] == f"{OTHERS_TRANSLATION} wyhcej"
    assert TWIN in changed and len(changed) < len(OPEN) / 2

    untaught, changed = update(taught, TASK)
    assert {TWIN, TYPED[0]} <= changed
    assert not any("wyhcej" in text for term in (TWIN, TYPED[0]) for text in texts(untaught, term))
    assert TYPED[0] not in untaught.report.seed_sources


def test_a_new_pair_is_measured_by_the_list_that_was_made_without_it(model):
    source = NEXT[0][0]
    first, second = texts(model.ranker, source)[:2]
    task = replace(TASK, seeds=[*SEEDS, (source, second)], rejected=[(source, first)])
    report = update(model, task).model.report
    assert report.held_out_ranks == {**model.report.held_out_ranks, source: 2}
    assert report.top1 < model.report.top1


def test_a_typed_translation_is_not_measured(model):
    report = update(model, WITH_TYPED).model.report
    assert (report.unmeasured, report.top1) == ((TYPED[0],), model.report.top1)


def test_a_rejected_candidate_goes(model):
    updated, changed = update(model, replace(TASK, rejected=OPEN[:1]))
    assert OPEN[0][0] in changed and OPEN[0][1] not in texts(updated, OPEN[0][0])


def test_a_stored_model_is_updated_alike(model):
    stored, fresh = (update(each, WITH_TYPED) for each in (load(saved(model)), model))
    assert stored.changed == fresh.changed
    assert load(saved(stored.model)).suggest(TASK.sources, 3) == fresh.model.suggest(TASK.sources, 3)


def test_guesses_do_not_confirm_themselves():
    """With few seeds the views learn from guesses. Ranking a term again and again must not make it surer."""
    pairs = invent_pairs(count=220)
    task = task_of(pairs, 55, targets=[target for _, target in pairs[:170]])
    unanswered = [source for source, _ in pairs[170:]]
    model = first = fit(task)
    assert first.report.understated
    for _, stranger in pairs[:2]:
        model, changed = update(model, replace(task, rejected=[(term, stranger) for term in unanswered]))
        assert changed >= set(unanswered)
    before, after = (sum(best.score for [best] in each.suggest(unanswered, 1)) for each in (first, model))
    assert after <= before + 0.03 * len(unanswered)


def test_much_growth_new_targets_and_other_methods_take_a_full_run(model):
    assert update(model, task_of(PAIRS, 220)) is None
    assert update(model, replace(TASK, targets=[*TASK.targets, *(f"new {n}" for n in range(100))])) is None
    assert update(fit(TASK, method="spelling"), TASK, method="spelling") is None


def test_a_project_whose_only_targets_are_its_translations_is_updated_too():
    """As one without a target lexicon is."""
    before, after = (replace(task, targets=[t for _, t in task.seeds]) for task in (TASK, WITH_TYPED))
    taught, changed = update(fit(before, drafts=True), after)
    assert TWIN in changed and texts(taught, TWIN)[0] == f"{OTHERS_TRANSLATION} wyhcej"


def test_a_model_with_a_memory_is_updated_too():
    memory = Memory.of(TASK.languages, SEEDS[:40])
    model = fit(replace(TASK, memory=memory), drafts=True)
    taught, changed = update(model, replace(WITH_TYPED, memory=memory))
    assert TWIN in changed and texts(taught, TWIN)[0] == f"{OTHERS_TRANSLATION} wyhcej"
    assert update(model, WITH_TYPED) is None
