import io
import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from termloom_models import ModelFormatError, Task, TrainingError, fit, load
from tests.models.invented import CYRILLIC, DEVANAGARI, HAN, invent_pairs, task_of, top1

PAIRS = invent_pairs()
SEEDS, OPEN, NO_ANSWER, UNLISTED = PAIRS[:150], PAIRS[150:250], PAIRS[250:275], PAIRS[275:]
TASK = task_of(SEEDS + OPEN + NO_ANSWER, 150, targets=sorted(t for _, t in SEEDS + OPEN + UNLISTED))
TERMS = [source for source, _ in OPEN[:10] + UNLISTED]


@pytest.fixture(scope="module")
def model():
    return fit(TASK)


def saved(model):
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()


def small(sources, targets, **rest):
    return fit(Task(("en", "fr"), sources, targets, **rest))


def test_it_learns_translations_that_spelling_cannot_tell(model):
    assert top1(model, OPEN) >= 0.95
    assert top1(model, UNLISTED) >= 0.9
    assert model.report.calibrated
    assert model.report.top10 >= model.report.top1 >= 0.9
    assert set(model.report.held_out_ranks) == {source for source, _ in SEEDS}


def test_scores_tell_terms_with_an_answer_from_those_without(model):
    def mean_score(pairs):
        return np.mean([found[0].score for found in model.suggest([s for s, _ in pairs], 1)])

    assert min(mean_score(OPEN), mean_score(UNLISTED)) > 0.8
    assert mean_score(NO_ANSWER) < 0.2


@pytest.mark.parametrize("script", [HAN, DEVANAGARI], ids=["han", "devanagari"])
def test_it_learns_scripts_written_without_spaces(script):
    pairs = invent_pairs(script, joiner="", count=200)
    assert top1(fit(task_of(pairs, 130)), pairs[130:]) >= 0.9


def test_without_seeds_it_goes_by_spelling_across_scripts():
    pairs = invent_pairs(CYRILLIC, cognates=True, count=60)
    model = fit(task_of(pairs, 0))
    assert top1(model, pairs) >= 0.9
    assert model.report.top1 is None


def test_held_out_figures_are_low_when_there_is_nothing_to_learn():
    targets = [target for _, target in PAIRS]
    random.Random(0).shuffle(targets)
    nonsense = [(source, target) for (source, _), target in zip(PAIRS, targets, strict=True)]
    assert fit(task_of(nonsense, 120)).report.top1 < 0.1


def test_seeds_need_not_be_in_the_lexicons():
    model = fit(task_of(OPEN, 0, seeds=SEEDS))
    assert top1(model, OPEN) >= 0.95
    for found in model.suggest([SEEDS[0][0], OPEN[0][0], "new"], 1000):
        assert sorted(candidate.term for candidate in found) == sorted(target for _, target in OPEN)


def test_a_list_does_not_depend_on_the_other_terms_its_length_or_the_thread(model):
    together = model.suggest(TERMS, 60)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda term: model.suggest([term], 60)[0], TERMS)) == together
    assert model.suggest(TERMS, 3) == [found[:3] for found in together]
    for found in together:
        scores = [candidate.score for candidate in found]
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= scores[0] <= 1
        assert len({candidate.term for candidate in found}) == 60


def test_training_is_repeatable_and_reports_progress(model):
    fractions = []
    assert saved(fit(TASK, lambda fraction, label: fractions.append(fraction))) == saved(model)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_a_rejected_pair_is_never_suggested_and_others_are_not_harmed():
    model = fit(task_of(SEEDS + OPEN, 150, rejected=OPEN[:1]))
    assert OPEN[0][1] not in [candidate.term for candidate in model.suggest([OPEN[0][0]], 1000)[0]]
    assert top1(model, OPEN[1:]) >= 0.95


def test_a_taken_target_ranks_lower_but_not_for_its_owner():
    sources, targets = ["otitis", "earache"], ["otite", "otites"]
    first = small(sources, targets).suggest(["otitis"], 1)[0][0].term
    assert small(sources, targets, taken=[("earache", first)]).suggest(["otitis"], 1)[0][0].term != first
    assert small(sources, targets, taken=[("otitis", first)]).suggest(["otitis"], 1)[0][0].term == first


def test_a_synonym_lends_its_candidates():
    model = small(["nosebleed"], ["noble", "épistaxis", "toux"], synonyms={"nosebleed": ["epistaxis"]})
    assert model.suggest(["nosebleed"], 1)[0][0].term == "épistaxis"


@pytest.mark.parametrize(
    ("sources", "targets", "seeds"),
    [
        (["a"], ["b"], []),
        (["a", "a", "b"], ["x", "x"], [("a", "x"), ("a", "x")]),
        (["?!", "-", "", " "], ["…", "--", "骨", "\u0301"], [("?!", "…")]),
        (["a" * 5000, "b"], ["c " * 5000, "d"], [("elsewhere", "ailleurs")]),
        ([f"term {n}" for n in range(80)], ["x"], [(f"term {n}", "x") for n in range(70)]),
    ],
    ids=["one target", "duplicates", "punctuation", "long", "one target for all"],
)
def test_odd_tasks(sources, targets, seeds):
    model = load(io.BytesIO(saved(small(sources, targets, seeds=seeds))))
    for found in model.suggest([*sources, "new", "%"], 10):
        assert sorted(candidate.term for candidate in found) == sorted(set(targets))
        assert all(0 <= candidate.score <= 1 for candidate in found)
    assert model.suggest([], 5) == []
    assert all(a in sources[0] and b in targets[0] for a, b in model.explain(sources[0], targets[0]))


def test_tasks_that_cannot_be_trained_say_why():
    with pytest.raises(TrainingError, match="target lexicon is empty"):
        small(["a"], [])
    with pytest.raises(TrainingError, match="too large"):
        small([str(number) for number in range(300_000)], ["a"])
    with pytest.raises(TrainingError, match="Choose from: default"):
        fit(TASK, method="magic")


def test_explanations_pair_the_words_as_they_are_written(model):
    source, target = OPEN[0][0].title(), OPEN[0][1].upper()
    assert model.explain(source, target) == list(zip(source.split(), reversed(target.split()), strict=True))


def test_saving_changes_nothing(model):
    loaded = load(io.BytesIO(saved(model)))
    assert loaded.suggest(TERMS, 50) == model.suggest(TERMS, 50)
    assert loaded.explain(*OPEN[0]) == model.explain(*OPEN[0])
    assert loaded.report == model.report


def test_a_path_serves_as_the_file_and_a_missing_one_is_not_called_damaged(model, tmp_path):
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "model.npz")
    model.save(tmp_path / "model.npz")
    assert load(tmp_path / "model.npz").report == model.report


def test_a_string_is_not_taken_for_a_list_of_letters(model):
    with pytest.raises(TypeError, match="list of terms"):
        model.suggest("otitis", 5)
    with pytest.raises(TypeError, match="list of terms"):
        Task(("en", "fr"), "otitis", ["otite"])


def test_a_damaged_file_is_refused(model):
    good = saved(model)
    middle = len(good) // 2
    for bad in b"", b"not a model", good[:middle], good[:middle] + bytes(500) + good[middle + 500 :]:
        with pytest.raises(ModelFormatError, match="damaged"):
            load(io.BytesIO(bad))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 999}, "format 999"),
        ({"method": "magic"}, "unknown method"),
        ({"targets": ["x"]}, "damaged"),
    ],
)
def test_a_file_from_another_version_is_refused(model, change, message):
    arrays = dict(np.load(io.BytesIO(saved(model)), allow_pickle=False))
    manifest = json.loads(arrays["manifest"].tobytes()) | change
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    file = io.BytesIO()
    np.savez(file, **arrays)
    with pytest.raises(ModelFormatError, match=message):
        load(io.BytesIO(file.getvalue()))
