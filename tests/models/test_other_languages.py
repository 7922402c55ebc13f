"""A source's translations into other languages, as evidence for ranking and for drafts."""

import io
import random
from dataclasses import replace

import pytest

from termloom_models import fit, load, update
from termloom_models.other_languages import useful_languages
from tests.models.invented import CYRILLIC, LATIN, invent_pairs, task_of, top1

# The target language and a close relative, which ends its words otherwise.
RELATED = invent_pairs(cognates=True, count=110)
SEEDS = 70


def unreadable(count):
    """Terms whose spelling tells nothing."""
    rng = random.Random(2)
    return ["".join(rng.choices(LATIN, k=4)) for _ in range(count)]


SOURCES = unreadable(len(RELATED))
PAIRS = [(source, target) for source, (_, target) in zip(SOURCES, RELATED, strict=True)]
RELATIVE = [(source, text) for source, (text, _) in zip(SOURCES, RELATED, strict=True)]
TASK = task_of(PAIRS, SEEDS, other_languages={"es": RELATIVE})
OPEN = PAIRS[SEEDS:]


def reloaded(model):
    file = io.BytesIO()
    model.save(file)
    file.seek(0)
    return load(file)


def test_a_relative_ranks_what_the_source_cannot():
    model = fit(TASK)
    assert top1(fit(replace(TASK, other_languages={})), OPEN) < 0.3
    assert top1(model, OPEN) > 0.9
    terms = [OPEN[0][0], "a term without a translation"]
    assert reloaded(model).suggest(terms, 3) == model.suggest(terms, 3)


def test_a_relative_drafts_what_the_source_cannot():
    model = fit(replace(TASK, targets=[]), drafts=True)
    assert top1(model, OPEN) > 0.6
    terms = [OPEN[0][0], "a term without a translation"]
    assert reloaded(model).suggest(terms, 3) == model.suggest(terms, 3)


def test_no_draft_passes_on_the_words_of_another_language():
    relative = [*RELATIVE[:-1], (SOURCES[-1], RELATIVE[-1][1] + " secret")]
    model = fit(replace(TASK, targets=[], other_languages={"es": relative}), drafts=True)
    assert "secret" not in [word for each in model.suggest(SOURCES[-1:], 20)[0] for word in each.term.split()]


@pytest.mark.parametrize("seed", range(3))
def test_only_a_language_that_tells_the_targets_apart_is_consulted(seed):
    rng = random.Random(seed)
    noise = [(source, "".join(rng.choices(CYRILLIC, k=5))) for source in SOURCES]
    languages = {"es": RELATIVE, "ru": noise, "it": RELATIVE[:2], "de": []}
    assert list(useful_languages(replace(TASK, other_languages=languages))) == ["es"]


def test_an_update_keeps_the_evidence():
    updated = update(fit(TASK, drafts=True), replace(TASK, seeds=PAIRS[: SEEDS + 2]))
    assert top1(reloaded(updated.model), OPEN[2:]) > 0.9
