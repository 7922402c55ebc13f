"""Abbreviations: one term is the initials of the other, or of what the other would be in its language."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import pairwise
from string import ascii_lowercase
from typing import ClassVar

import numpy as np
from rapidfuzz import distance, process

from termloom_models.numerics.arrays import Floats, Ints, Mask, Sparse
from termloom_models.numerics.matrices import incidence, unit_rows
from termloom_models.text.terms import word_keys
from termloom_models.views.base import View
from termloom_models.views.pieces import PieceView

LETTERS = {letter: number for number, letter in enumerate(ascii_lowercase)}
# Stands before the first letter and after the last.
EDGE = len(LETTERS)
ABBREVIATION_LENGTHS = range(2, 8)
# An abbreviation leaves out "of" and "the".
LONGEST_SMALL_WORD = 3
# An abbreviation resembles many others, which its long form has to outweigh in the search.
SEARCH_WEIGHT = 1.5


class AbbreviationView(View):
    """Learns nothing itself: the view of stems tells which words a target would have in the source language.

    All features are 0 unless one term of the pair is an abbreviation.
    """

    features: ClassVar = {
        "source_is_one": 0.0,
        "target_is_one": 0.0,
        "both_are": 0.0,
        "initials": 2.0,
        "letters_from_initials": 0.0,
        "initials_used": 0.0,
        "spelt_within": 0.5,
        "same_start": 0.0,
        "evidence": 0.0,
        "translated_initials": 1.0,
        "translated_letters": 0.0,
        "translated_excess": 0.0,
    }

    def __init__(self, targets: Sequence[str], target_keys: list[list[str]], stems_name: str) -> None:
        self._targets = _Initials(targets, target_keys)
        self._stems_name = stems_name
        # For each target, how often each letter would start a word of its source: (targets, letters).
        self._translated = np.zeros((len(targets), len(LETTERS)), np.float32)

    def beside(self, views: Mapping[str, View]) -> View:
        if not isinstance(stems := views.get(self._stems_name), PieceView):
            return self
        names = stems.vocabulary.names
        starts = incidence(
            ([LETTERS[name[0]]] if _is_long(name) and name[0] in LETTERS else [] for name in names),
            len(LETTERS),
        )
        view = copy(self)
        words = (stems.vocabulary.targets.binary @ stems.backward.table).minimum(1)
        view._translated = (words @ starts).toarray()
        return view

    def search(self, terms: Sequence[str]) -> Floats:
        sources, targets = _Initials(terms, [word_keys(term) for term in terms]), self._targets
        scores = np.zeros((len(terms), len(targets.is_short)), np.float32, order="F")
        short, long = np.flatnonzero(targets.is_short), np.flatnonzero(~sources.is_short)
        scores[np.ix_(long, short)] = _sharpened((sources.vectors[long] @ targets.vectors[short].T).toarray())
        if len(rows := np.flatnonzero(sources.is_short)):
            direct = (sources.vectors[rows] @ targets.vectors.T).toarray()
            translated = [_fit(self._translated, counts) for counts in sources.counts[rows]]
            scores[rows] = _sharpened(np.maximum(direct, translated)) * ~targets.is_short
        return scores

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        sources, targets = _Initials(terms, [word_keys(term) for term in terms]), self._targets
        source_is_one, target_is_one = sources.is_short[:, None], targets.is_short[candidates]
        features = np.zeros((*candidates.shape, len(self.features)), np.float32)
        features[:, :, 0] = source_is_one & ~target_is_one
        features[:, :, 1] = target_is_one & ~source_is_one
        features[:, :, 2] = source_is_one & target_is_one
        rows, places = np.nonzero(source_is_one != target_is_one)
        if not len(rows):
            return features
        columns, forward = candidates[rows, places], sources.is_short[rows]
        short = np.where(forward, sources.initials[rows], targets.initials[columns])
        initials = np.where(forward, targets.initials[columns], sources.initials[rows])
        spelling = np.where(forward, targets.spelling[columns], sources.spelling[rows])
        shared, within = (
            process.cpdist(short, long, scorer=distance.LCSseq.similarity) for long in (initials, spelling)
        )
        length, words = (np.array([len(text) for text in texts]) for texts in (short, initials))
        cosine = sources.vectors[rows].multiply(targets.vectors[columns]).sum(axis=1)
        counts, translated = sources.counts[rows] * forward[:, None], self._translated[columns]
        features[rows, places, 3:] = np.column_stack(
            [
                cosine**2,
                shared / length,
                shared / np.maximum(words, 1),
                within == length,
                [a[0] == b[:1] for a, b in zip(short, spelling, strict=True)],
                cosine**2 * length / 4,
                _fit(translated, counts),
                np.sqrt(np.minimum(translated, counts)).sum(axis=1) / length,
                np.maximum(translated - counts, 0).sum(axis=1) * forward / 2,
            ]
        )
        return features


class _Initials:
    """Attributes:
    is_short: Whether each term is an abbreviation.
    spelling: All its letters.
    initials: The same for an abbreviation, and otherwise the first letters of its words.
    counts: How often each letter is among those, (terms, letters).
    vectors: Those letters, alone and in twos.
    """

    def __init__(self, terms: Sequence[str], keys: list[list[str]]) -> None:
        words = [[word for word in its_keys if word[0] in LETTERS] for its_keys in keys]
        spelling = ["".join(filter(LETTERS.__contains__, "".join(its_words))) for its_words in words]
        self.is_short: Mask = np.array(list(map(_is_abbreviation, terms, spelling)), bool)
        initials = [
            letters if is_short else "".join(word[0] for word in its_words if _is_long(word))
            for letters, its_words, is_short in zip(spelling, words, self.is_short, strict=True)
        ]
        self.spelling, self.initials = np.array(spelling, object), np.array(initials, object)
        numbers = [[LETTERS[letter] for letter in letters] for letters in initials]
        self.counts = np.zeros((len(terms), len(LETTERS)), np.float32)
        rows = np.repeat(np.arange(len(terms)), list(map(len, numbers)))
        np.add.at(self.counts, (rows, np.array([n for row in numbers for n in row], int)), 1)
        self.vectors: Sparse = unit_rows(incidence(map(_pieces, numbers), (EDGE + 2) * (EDGE + 1)))


def _sharpened(likeness: Floats) -> Floats:
    """Many terms share a letter or two by chance."""
    return SEARCH_WEIGHT * likeness**3


def _pieces(letters: list[int]) -> list[int]:
    twos = pairwise([EDGE, *letters, EDGE]) if letters else ()
    return [*letters, *((first + 1) * (EDGE + 1) + second for first, second in twos)]


def _is_abbreviation(term: str, letters: str) -> bool:
    if len(letters) not in ABBREVIATION_LENGTHS:
        return False
    capitals = sum(map(str.isupper, term))
    return capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, term))


def _is_long(word: str) -> bool:
    return len(word) > LONGEST_SMALL_WORD


def _fit(translated: Floats, counts: Floats) -> Floats:
    """The Dice coefficient of two counts of letters, along the last axis."""
    total = translated.sum(axis=-1) + counts.sum(axis=-1)
    fit: Floats = 2 * np.minimum(translated, counts).sum(axis=-1) / np.maximum(total, 1)
    return fit
