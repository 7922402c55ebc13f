"""Invented pairs of languages, in which the right translation of every term is known."""

import random

from termloom_models import Task

LATIN = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
CYRILLIC = [consonant + vowel for consonant in "бдфгклмнпрствз" for vowel in "аеиоу"]
DEVANAGARI = [consonant + vowel for consonant in "कगचजतदनपबमरलस" for vowel in "ािीुूे"]
HAN = [chr(code) for code in range(0x4E00, 0x5000)]


def invent_pairs(syllables=LATIN, *, joiner=" ", cognates=False, count=300):
    """Terms of two or three words, translated word for word and in reverse order."""
    rng = random.Random(1)
    words = sorted({"".join(rng.choices(LATIN, k=3)) for _ in range(70)})
    if cognates:
        spelling = dict(zip(LATIN, syllables, strict=True))
        translations = {w: "".join(spelling[w[i : i + 2]] for i in (0, 2, 4)) + syllables[0] for w in words}
    else:
        translations = {w: "".join(rng.choices(syllables, k=3)) for w in words}
    terms = {}
    while len(terms) < count:
        term = rng.sample(words, rng.choice([2, 3]))
        terms[frozenset(term)] = " ".join(term), joiner.join(translations[word] for word in reversed(term))
    return list(terms.values())


def task_of(pairs, seed_count, **changes):
    lexicons = {"sources": [s for s, _ in pairs], "targets": sorted(t for _, t in pairs)}
    return Task(**{"languages": ("en", "und"), **lexicons, "seeds": pairs[:seed_count], **changes})


def top1(model, pairs):
    lists = model.suggest([source for source, _ in pairs], 1)
    return sum(found[0].term == target for found, (_, target) in zip(lists, pairs, strict=True)) / len(pairs)
