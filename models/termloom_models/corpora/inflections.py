"""What a text shows about the endings and the capitals of its words."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from termloom_models.corpora import words
from termloom_models.numerics.arrays import Floats, Ints, Mask

INFLECTED = -1.0
# An ending's habits are believed once it is expected so often at the start of a sentence.
DOUBT = 3.0
OPENING = 0.5


class Inflections(NamedTuple):
    """Each array has a value for each form of a corpus.

    Attributes:
        is_inflected: It differs from its lemma.
        baseness: 0 for a lemma, and less the less its ending is like that of a base form.
        within_sentence: The form that it would have there: "The" gives "the", and "Paris" stays.
    """

    is_inflected: Mask
    baseness: Floats
    within_sentence: Ints

    @classmethod
    def of(
        cls, language: str, forms: list[str], lemmas: list[str], tokens: Ints, opens: Mask
    ) -> "Inflections":
        """`opens` says of each token whether a sentence starts there."""
        bare = [words.bare(form) for form in forms]
        numbers = {("", ""): 0}
        endings = np.array(
            [numbers.setdefault(_ending(*pair), len(numbers)) for pair in zip(bare, lemmas, strict=True)]
        )
        uses, opening = (np.bincount(part, minlength=len(forms)) for part in (tokens, tokens[opens]))
        # Forms of the same word are compared, since nouns open more sentences than verbs do.
        families = np.unique(lemmas, return_inverse=True)[1]
        rates = np.bincount(families, opening) / np.maximum(np.bincount(families, uses), 1)
        seen, expected = np.bincount(endings, opening), np.bincount(endings, uses * rates[families])
        liking = np.minimum(np.log((seen + DOUBT) / (expected + DOUBT)), 1)
        baseness = np.where(endings > 0, INFLECTED + OPENING * liking[endings], 0)
        return cls(endings > 0, baseness, _within_sentence(language, bare, uses - opening))


def _ending(word: str, lemma: str) -> tuple[str, str]:
    """What the lemma ends in, and what the word has instead."""
    word = word.lower().rstrip("'’") or word
    if words.is_unspaced(word):
        return "", ""
    shared = Prefix.similarity(word, lemma)
    return lemma[shared:], word[shared:]


def _within_sentence(language: str, bare: list[str], uses: Ints) -> Ints:
    counts: dict[str, int] = {}
    numbers: dict[str, int] = {}
    for number, (word, count) in enumerate(zip(bare, uses.tolist(), strict=True)):
        counts[word] = counts.get(word, 0) + count
        numbers[word] = number
    return np.array(
        [
            numbers[word.lower()] if counts.get(word.lower(), 0) > counts[word] else n
            for n, word in enumerate(bare)
        ]
    )
