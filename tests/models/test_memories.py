"""Memories in invented languages, where the right translation of every term is known, and the sample's."""

import io
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import termloom_models
from termloom_models import Task, fit
from termloom_models.memories import Memory, batches, extract_pairs, usage_of
from tests.models.invented import CYRILLIC, HAN, LATIN, invent_pairs, task_of, top1
from tests.support.memories import SEGMENTS

PAIRS = invent_pairs(count=120)


def memory_of(pairs, language="und", joiner=" "):
    """Each segment has three terms, in another order in each language."""
    rng = random.Random(0)
    segments = []
    for _ in range(2 * len(pairs)):
        chosen = rng.sample(pairs, 3)
        translations = [target for _, target in rng.sample(chosen, 3)]
        segments.append((" ".join(source for source, _ in chosen) + ".", joiner.join(translations) + "."))
    return Memory.of(("en", language), segments)


@cache
def sample():
    return Memory.of(("en", "fr"), SEGMENTS)


def suggested(model, term):
    return [candidate.term for candidate in model.suggest([term], 5)[0]]


@pytest.mark.parametrize(
    ("syllables", "language", "joiner"), [(LATIN, "und", " "), (CYRILLIC, "ru", " "), (HAN, "zh", "")]
)
def test_a_memory_alone_translates_its_terms(syllables, language, joiner):
    pairs = invent_pairs(syllables, joiner=joiner, count=120)
    memory = memory_of(pairs, language, joiner)
    model = fit(Task(memory.languages, [source for source, _ in pairs], [], memory=memory))
    assert top1(model, [pair for pair in pairs if len(memory.source.find(pair[0]).starts)]) > 0.9
    for candidates in model.suggest([source for source, _ in pairs], 100):
        assert sum(candidate.score for candidate in candidates) <= 1.001


def test_inflections_count_together_and_the_base_form_is_offered():
    segments = [
        ("Patients with high blood pressure rest.", "Patienten mit hohem Blutdruck ruhen."),
        ("Children with high blood pressure sleep.", "Kinder mit hohem Blutdruck schlafen."),
        ("We treat high blood pressure.", "Wir behandeln hohen Blutdruck."),
        ("High blood pressure is common.", "Hoher Blutdruck ist häufig."),
        ("High blood pressure is dangerous.", "Hoher Blutdruck ist gefährlich."),
        ("We treat children with fever.", "Wir behandeln Kinder mit Fieber."),
        ("Fever is common.", "Fieber ist häufig."),
    ]
    [used] = usage_of(Memory.of(("en", "de"), segments), "high blood pressure").translations
    assert (used.text.lower(), used.count) == ("hoher blutdruck", 5)


def test_rivals_are_counted_and_both_terms_marked():
    usage = usage_of(sample(), "hearing aid")
    assert usage.count == 4
    assert [(each.text, each.count) for each in usage.translations] == [
        ("prothèse auditive", 3),
        ("appareil auditif", 1),
    ]
    [example] = usage.translations[1].examples
    assert example.source == ("Clean the ", "hearing aid", " each evening.")
    assert example.target == ("Nettoyez l'", "appareil auditif", " chaque soir.")


def test_it_joins_the_lexicon_and_respects_rejections():
    task = Task(("en", "fr"), ["crutch", "splint", "asthma"], ["Béquille", "asthme"], memory=sample())
    model = fit(task)
    firsts = [(each.term, each.origin) for [each] in model.suggest(task.sources, 1)]
    assert firsts == [("Béquille", "lexicon"), ("attelle", "memory"), ("asthme", "lexicon")]
    assert "attelle" not in suggested(fit(replace(task, rejected=[("splint", "attelle")])), "splint")


def test_drafts_are_built_from_the_memory_and_claim_no_approved_pair():
    unseen = PAIRS[90:]
    model = fit(task_of(PAIRS, 0, targets=[], memory=memory_of(PAIRS[:90])), drafts=True)
    assert top1(model, unseen) > 0.7
    assert model.report.seed_pairs == 0
    assert not any(draft.pairs for [draft] in model.suggest([source for source, _ in unseen], 1))


def test_a_model_is_saved_whole_and_updated_while_its_memory_stays():
    task = task_of(PAIRS, 70, memory=memory_of(PAIRS[60:]))
    model = fit(task, drafts=True)
    model.save(file := io.BytesIO())
    loaded = termloom_models.load(io.BytesIO(file.getvalue()))
    assert loaded.suggest(task.sources[-9:], 5) == model.suggest(task.sources[-9:], 5)

    source, target = PAIRS[-1]
    later = replace(task, seeds=PAIRS[:72], rejected=[(source, target)])
    update = termloom_models.update(loaded, later)
    assert source in update.changed
    assert target in suggested(model, source)
    assert target not in suggested(update.model, source)
    for other in None, sample():
        assert termloom_models.update(loaded, replace(later, memory=other)) is None


def test_segments_that_a_later_memory_repeats_count_once():
    earlier = Memory.of(("en", "fr"), SEGMENTS[:40])
    joined = Memory.join([earlier, sample(), sample()])
    assert len(joined) == len(SEGMENTS)
    for term in "hearing aid", "blood test", "crutch", "discharge letter":
        ours, single = usage_of(joined, term), usage_of(sample(), term)
        assert (ours.count, ours.translations[0].text) == (single.count, single.translations[0].text)


def test_joined_memories_keep_their_alignments():
    sample().save(file := io.BytesIO())
    joined = Memory.join([memory_of(PAIRS[:9], "fr"), Memory.load(io.BytesIO(file.getvalue()))])
    assert usage_of(joined, "crutch").translations[0][:2] == ("béquille", 4)


@pytest.mark.parametrize("seed", range(4))
def test_links_stay_within_their_segments_whatever_these_hold(seed, monkeypatch):
    monkeypatch.setattr(batches, "CELLS_IN_ROUND", 50_000)
    rng = random.Random(seed)
    bits = ["fever", "l'eau", "-", ".", "熱", "12", "\n", "ß", "😀", "\xad", "a-b"]
    texts = [" ".join(rng.choices(bits, k=rng.choice([0, 1, 2, 9, 400]))) for _ in range(40)]
    memory = Memory.of(("en", "fr"), zip(texts[::2], texts[1::2], strict=True))
    rows, columns = memory.links.nonzero()
    assert len(memory) == 20
    assert np.array_equal(memory.source.segments_at(rows), memory.target.segments_at(columns))
    for term in bits:
        usage = usage_of(memory, term)
        assert sum(each.count for each in usage.translations) <= usage.count
    assert all(pair.frequency > 0 for pair in extract_pairs(memory, 10))


def test_the_first_extracted_pairs_are_terms():
    pairs = {pair.source: pair.target for pair in extract_pairs(sample(), 15)}
    wanted = {"blood test": "prise de sang", "discharge letter": "lettre de sortie"}
    assert wanted.items() <= pairs.items()
    assert not {"doctor removes", "nurse adjusts the height", "stay dry"} & pairs.keys()
