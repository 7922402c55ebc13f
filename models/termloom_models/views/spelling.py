"""Spelling: cognates, loanwords, numbers and codes look alike once both sides are in Latin letters."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from rapidfuzz import distance, fuzz, process

from termloom_models.numerics.arrays import Floats, Ints, Sparse
from termloom_models.numerics.matrices import unit_rows
from termloom_models.text.terms import consonants, word_keys
from termloom_models.text.vocabulary import Vocabulary
from termloom_models.views.base import View


class SpellingView(View):
    """Needs no seeds."""

    features: ClassVar = {
        "cosine": 6.0,
        "letters": 2.0,
        "sorted_letters": 2.0,
        "common_start": 0.0,
        "sound": 1.0,
        "shared_sounds": 0.0,
        "numbers_agree": 0.5,
        "numbers_differ": -1.0,
        "abbreviation": 0.0,
        "length_ratio": 0.0,
        "length_gap": 0.0,
        "word_gap": 0.0,
        "source_length": 0.0,
        "target_length": 0.0,
        "same_case": 0.0,
        "target_in_latin": 0.0,
    }

    def __init__(self, vocabulary: Vocabulary, targets: Sequence[str], target_keys: list[list[str]]) -> None:
        self._vocabulary = vocabulary
        self._idf = np.minimum(vocabulary.source_idf, vocabulary.target_idf)
        self._index = vocabulary.target_index(self._idf)
        self._forms = _Forms(targets, target_keys)

    def search(self, terms: Sequence[str]) -> Floats:
        return self._index.search(self._vectors(terms))

    def probe(self, terms: Sequence[str]) -> Sparse:
        return self._index.probe(self._vectors(terms))

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        rows, columns = np.repeat(np.arange(len(terms)), candidates.shape[1]), candidates.ravel()
        source, target = _Forms(terms, [word_keys(term) for term in terms]), self._forms

        def similarity(form: str, scorer: Any) -> Floats:
            left, right = getattr(source, form)[rows], getattr(target, form)[columns]
            return process.cpdist(left, right, scorer=scorer, dtype=np.float32)

        same_numbers = source.numbers[rows] == target.numbers[columns]
        length_ratio = target.log_length[columns] - source.log_length[rows]
        shared_sounds = similarity("sound", distance.LCSseq.similarity)
        features = [
            self._vectors(terms)[rows].multiply(self._index.vectors[columns]).sum(axis=1),
            similarity("letters", fuzz.ratio) / 100,
            similarity("sorted_letters", fuzz.ratio) / 100,
            np.log1p(similarity("letters", distance.Prefix.similarity)),
            similarity("sound", fuzz.ratio) / 100 * (shared_sounds > 0),
            np.log1p(shared_sounds),
            same_numbers & (source.numbers[rows] != ""),
            ~same_numbers,
            (source.initials[rows] == target.sorted_capitals[columns])
            | (source.sorted_capitals[rows] == target.initials[columns]),
            length_ratio,
            length_ratio**2,
            np.abs(source.log_words[rows] - target.log_words[columns]),
            source.log_length[rows],
            target.log_length[columns],
            source.case[rows] == target.case[columns],
            target.latin_share[columns],
        ]
        return np.stack(features, axis=1, dtype=np.float32).reshape(*candidates.shape, -1)

    def _vectors(self, terms: Sequence[str]) -> Sparse:
        return unit_rows(self._vocabulary.split(terms).binary, self._idf)


class _Forms:
    """Some terms, written in each of the ways that are compared. Every attribute is (terms,)."""

    def __init__(self, terms: Sequence[str], keys: list[list[str]]) -> None:
        self.letters = np.array([" ".join(words) for words in keys], object)
        self.sorted_letters = np.array([" ".join(sorted(words)) for words in keys], object)
        self.sound = np.array([consonants(letters) for letters in self.letters], object)
        self.numbers = np.array([" ".join(sorted(filter(str.isdigit, words))) for words in keys], object)
        # Sorted, since languages order the words behind an abbreviation differently.
        self.initials = np.array(
            ["".join(sorted(w[0] for w in words if len(w) > 3)) for words in keys], object
        )
        capitals = ["".join(sorted(term.lower())) if term.isupper() else " " for term in terms]
        self.sorted_capitals = np.array(capitals, object)
        self.case = np.array([term[:1].isupper() + term.isupper() for term in terms])
        self.log_length = np.log([len(letters) for letters in self.letters])
        self.log_words = np.log([len(words) for words in keys])
        self.latin_share = np.array(
            [len(text.encode("ascii", "ignore")) / len(text) for text in self.letters]
        )
