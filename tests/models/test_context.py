"""The default method with corpora, in two invented languages whose spellings tell nothing."""

import io
import random
from dataclasses import replace

import numpy as np
import pytest

from termloom_models import Task, fit, load
from termloom_models.corpora.corpus import FREQUENT_AS_STOP_WORDS, Corpus
from termloom_models.methods.default import cross_fitting, reranking, training
from termloom_models.numerics import forest
from termloom_models.views.context import ContextView
from tests.models.invented import CYRILLIC, LATIN, top1


def invent_words(syllables, count):
    rng = random.Random(syllables[0])
    return list(dict.fromkeys("".join(rng.choices(syllables, k=4)) for _ in range(2 * count)))[:count]


WORDS = list(zip(invent_words(LATIN, 160), invent_words(CYRILLIC, 160), strict=True))
KNOWN, UNKNOWN = WORDS[:120], WORDS[120:]
SOURCES, TARGETS = [source for source, _ in WORDS], sorted(target for _, target in WORDS)


def invent_corpus(words, seed):
    """Each word keeps the same company in every corpus, but no two corpora have the same lines."""
    rng = random.Random(seed)
    lines = [" ".join(f"stop{number}" for number in range(FREQUENT_AS_STOP_WORDS))] * 200
    for number, word in enumerate(words):
        company = random.Random(number).sample(words, 6)
        lines += [" ".join([word, *rng.sample(company, 2)]) for _ in range(15)]
    return Corpus.of("und", (f"{line}\n" for line in lines))


@pytest.fixture(scope="module", autouse=True)
def short_training():
    """A small forest, few folds, and the two rounds of guessing that a real bridge dictionary leads to."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "RANDOM_TREES", 10)
        patch.setattr(forest, "BOOSTED_TREES", 15)
        patch.setattr(reranking, "FOREST_FOLDS", 2)
        patch.setattr(cross_fitting, "FOLDS", 2)
        patch.setattr(training, "MAX_SEEDS_FOR_GUESSING", len(KNOWN))
        patch.setattr(training, "FEW_SEEDS", len(KNOWN))
        yield


@pytest.fixture
def no_forest(monkeypatch):
    """For what the views and the blend decide alone."""
    monkeypatch.setattr(training, "MIN_SEEDS_FOR_FOREST", len(WORDS))


@pytest.fixture(scope="module")
def task():
    corpora = invent_corpus(SOURCES, 1), invent_corpus([target for _, target in WORDS], 2)
    return Task(("und", "und"), [*SOURCES, "unseen"], [*TARGETS, "невидимый"], corpora=corpora, bridge=KNOWN)


@pytest.fixture(scope="module")
def model(task):
    return fit(task)


def phrases(pairs):
    """Each word in two phrases, in reverse order in the target language."""
    return [(f"{a} {b}", f"{y} {x}") for (a, x), (b, y) in zip(pairs, [*pairs[1:], pairs[0]], strict=True)]


def best_by_context(view, terms, targets):
    return [targets[column] for column in view.search(terms).argmax(axis=1)]


def test_context_finds_what_spelling_cannot(model):
    assert top1(model, UNKNOWN) > 0.9


def test_bridge_pairs_grow_the_forest_but_are_no_seeds(model):
    assert model.report.calibrated
    assert model.report.seed_pairs == 0
    assert not model.report.held_out_ranks
    assert not model.is_taken.any()
    assert all(found[0].score < 1 for found in model.suggest([source for source, _ in KNOWN], 1))


def test_a_term_that_never_occurs_gets_no_confident_candidate(model):
    (found,) = model.suggest(["unseen"], 3)
    assert len(found) == 3
    assert found[0].score < 0.2


def test_being_in_the_bridge_does_not_lower_a_candidate(task, model):
    """Half of the answers become the bridge's translation of another word of the lexicon."""
    claimed = UNKNOWN[::2]
    claims = [(source, target) for (source, _), (_, target) in zip(KNOWN, claimed, strict=False)]
    changed = fit(replace(task, bridge=[*KNOWN, *claims]))

    def mean_score(model, pairs):
        lists = model.suggest([source for source, _ in pairs], len(TARGETS))
        return np.mean([dict(found)[target] for found, (_, target) in zip(lists, pairs, strict=True)])

    # The false pairs blur all contexts a little, so the other half is the yardstick.
    before, after = (mean_score(m, claimed) - mean_score(m, UNKNOWN[1::2]) for m in (model, changed))
    assert after > before - 0.03
    assert top1(changed, claimed) > 0.9


def test_bridge_pairs_that_translate_no_context_change_no_score(task, model):
    changed = fit(replace(task, bridge=[*KNOWN, *(("unseen", target) for _, target in UNKNOWN)]))
    assert changed.suggest(SOURCES, 10) == model.suggest(SOURCES, 10)


def test_a_bridge_pair_does_not_vouch_for_itself(task):
    (source, target), *others = KNOWN
    candidates = np.array([[TARGETS.index(target)]])
    likeness = [
        ContextView.of(SOURCES, TARGETS, task.corpora, bridge).compare([source], candidates)[0, 0, :2]
        for bridge in (KNOWN, others)
    ]
    assert likeness[0].min() > 0
    np.testing.assert_array_equal(*likeness)


@pytest.mark.parametrize("seeds", [KNOWN, phrases(KNOWN)], ids=["words", "phrases"])
def test_seeds_stand_in_for_the_bridge(task, seeds, no_forest):
    model = fit(replace(task, bridge=(), seeds=seeds))
    assert model.report.seed_pairs == len(seeds)
    assert top1(model, UNKNOWN) > 0.8


def test_a_held_out_seed_leaves_no_trace(task):
    view = ContextView.of(SOURCES, TARGETS, task.corpora, ())
    rows, columns = np.arange(len(KNOWN)), np.array([TARGETS.index(target) for _, target in KNOWN])
    held_out = view.study(rows, columns)((rows >= 20).astype(np.float32))
    never_seen = view.study(rows[20:], columns[20:])(np.ones(len(rows) - 20, np.float32))
    np.testing.assert_array_equal(held_out.search(SOURCES), never_seen.search(SOURCES))


def test_identical_words_are_enough_without_bridge_or_seeds(task):
    targets = [source for source, _ in KNOWN] + [target for _, target in UNKNOWN]
    corpora = task.corpora[0], invent_corpus(targets, 2)
    assert top1(fit(replace(task, targets=sorted(targets), corpora=corpora, bridge=())), UNKNOWN) > 0.8


def test_a_phrase_that_never_occurs_borrows_from_its_words(task):
    sources, targets = map(list, zip(*phrases(UNKNOWN), strict=True))
    view = ContextView.of(sources, targets, task.corpora, KNOWN)
    assert np.mean(view.frequencies[0] == 0) > 0.8
    outside_the_lexicon = [source.upper() for source in sources]
    for terms in sources, outside_the_lexicon:
        assert np.mean(np.array(best_by_context(view, terms, targets)) == targets) > 0.9


def test_probing_finds_the_same_answers_as_searching(task):
    view = ContextView.of(SOURCES, TARGETS, task.corpora, KNOWN)
    terms = [source for source, _ in UNKNOWN]
    probed = [TARGETS[column] for column in view.probe(terms).toarray().argmax(axis=1)]
    assert probed == best_by_context(view, terms, TARGETS)


def test_a_loaded_model_needs_no_corpora(model):
    file = io.BytesIO()
    model.save(file)
    file.seek(0)
    source, target = UNKNOWN[0]
    terms = [source.upper(), source, f"{source} {SOURCES[0]}", "nowhere", ""]
    lists = load(file).suggest(terms, 30)
    assert lists == model.suggest(terms, 30)
    assert lists[0][0].term == target


@pytest.mark.parametrize("text", ["", "Nothing here is a term."])
def test_corpora_without_any_term_leave_spelling_to_decide(text):
    corpora = Corpus.of("und", [text]), Corpus.of("und", [text])
    task = Task(("und", "und"), ["asthma", "otitis"], ["otite", "asthme"], corpora=corpora)
    assert top1(fit(task), [("asthma", "asthme"), ("otitis", "otite")]) == 1
