"""What a project's own terms and pairs tell of its words: which translate, and which exclude each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, permutations
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.contradictions.parts import NEGATION, parts_of_word
from termloom_models.numerics.arrays import Sparse
from termloom_models.numerics.matrices import incidence
from termloom_models.task import Pair
from termloom_models.text.terms import word_keys
from termloom_models.views.piece_translation import Cooccurrences, PieceTranslation

# A gap that more words than this can fill, as in "abnormality of the …", shows no contrast among them.
MAX_FILLERS = 8
MIN_NEGATION = 0.3

Keys = tuple[str, ...]
Table = dict[str, dict[str, float]]
_NOTHING: dict[str, float] = {}


@dataclass(frozen=True)
class WordUsage:
    """How one language uses its parts. Everything goes by their keys.

    Attributes:
        translations: For each part, the probability of each of the other language's parts.
        miss_rates: How often a part has no counterpart in its pair.
        pairs_with: For each part, the numbers of the pairs that have it.
        alternatives: The parts that take its place in otherwise equal terms, as "right" does for "left",
            each with the number of terms that show it.
        vocabulary: The parts of all terms.
        negations: The Latin "non", and its translation if the other language has the word.
    """

    language: str
    translations: Table
    miss_rates: dict[str, float]
    pairs_with: dict[str, set[int]]
    pair_count: int
    alternatives: Table
    vocabulary: frozenset[str]
    negations: frozenset[str]

    def state(self) -> Manifest:
        sets = {"vocabulary": sorted(self.vocabulary), "negations": sorted(self.negations)}
        return (
            vars(self) | sets | {"pairs_with": {key: sorted(pairs) for key, pairs in self.pairs_with.items()}}
        )

    @classmethod
    def restore(cls, state: Manifest) -> Self:
        sets: Manifest = {name: frozenset(state[name]) for name in ("vocabulary", "negations")}
        sets["pairs_with"] = {key: set(pairs) for key, pairs in state["pairs_with"].items()}
        return cls(**state | sets)

    def probability(self, key: str, translation: str) -> float:
        return self.translations.get(key, _NOTHING).get(translation, 0.0)

    def meanings(self, key: str, least: float) -> list[str]:
        return [other for other, p in self.translations.get(key, _NOTHING).items() if p >= least]

    def contrast(self, one: str, other: str) -> float:
        return self.alternatives.get(one, _NOTHING).get(other, 0.0)

    def pairs(self, key: str) -> set[int]:
        return self.pairs_with.get(key, set())


def learn_usage(
    languages: tuple[str, str], sources: Iterable[str], targets: Iterable[str], pairs: Sequence[Pair]
) -> tuple[WordUsage, WordUsage]:
    """Of the source language and of the target language."""
    lexicons = [
        {term: _keys(term) for term in chain(terms, (pair[side] for pair in pairs))}
        for side, terms in enumerate((sources, targets))
    ]
    paired = [[lexicons[side][pair[side]] for pair in pairs] for side in (0, 1)]
    names = sorted({key for side in paired for keys in side for key in keys})
    if any(map(all, zip(*paired, strict=True))):
        meetings = Cooccurrences(*(_incidence(side, names) for side in paired))
        tables = meetings.learn(np.ones(len(pairs), np.float32))
    else:
        tables = (PieceTranslation.unlearnt(len(names)),) * 2
    translations = [_as_dictionary(each.table, names) for each in tables]
    source, target = (
        WordUsage(
            languages[side],
            translations[side],
            dict(zip(names, tables[1 - side].miss_rate.tolist(), strict=True)),
            _index(paired[side]),
            len(pairs),
            _alternatives(set(lexicons[side].values())),
            frozenset(chain.from_iterable(lexicons[side].values())),
            _negations(translations[1 - side]),
        )
        for side in (0, 1)
    )
    return source, target


def _index(terms: list[Keys]) -> dict[str, set[int]]:
    places = defaultdict(set)
    for place, keys in enumerate(terms):
        for key in keys:
            places[key].add(place)
    return dict(places)


def _keys(term: str) -> Keys:
    return tuple(key for word in word_keys(term) for key, _ in parts_of_word(word))


def _incidence(terms: list[Keys], names: list[str]) -> Sparse:
    numbers = {name: number for number, name in enumerate(names)}
    return incidence((map(numbers.__getitem__, keys) for keys in terms), len(names))


def _as_dictionary(table: Sparse, names: list[str]) -> Table:
    cells = table.tocoo()
    translations: Table = defaultdict(dict)
    for row, column, value in zip(cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True):
        translations[names[row]][names[column]] = value
    return dict(translations)


def _alternatives(terms: set[Keys]) -> Table:
    """From terms that differ in one part. The fewer parts can fill a gap, the more it counts."""
    fillers = defaultdict(list)
    for keys in terms:
        for place in range(len(keys) if len(keys) > 1 else 0):
            fillers[keys[:place], keys[place + 1 :]].append(keys[place])
    alternatives: Table = defaultdict(lambda: defaultdict(float))
    for group in sorted(sorted(group) for group in fillers.values() if 1 < len(group) <= MAX_FILLERS):
        for one, other in permutations(group, 2):
            alternatives[one][other] += 1 / (len(group) - 1)
    return dict(alternatives)


def _negations(other: Table) -> frozenset[str]:
    return frozenset({NEGATION, *(key for key, p in other.get(NEGATION, {}).items() if p >= MIN_NEGATION)})
