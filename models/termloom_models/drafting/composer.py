"""All that is counted from the examples, and the drafts that it gives for a term."""

from typing import NamedTuple

import numpy as np

from termloom_models.drafting.choices import Choices
from termloom_models.drafting.examples import Source, Study, word_pairs
from termloom_models.drafting.fluency import Fluency
from termloom_models.drafting.grammar import Grammar
from termloom_models.drafting.material import Material
from termloom_models.drafting.new_words import NewWords
from termloom_models.drafting.phrases import PhraseTable
from termloom_models.drafting.pieces import Piece, pieces_of
from termloom_models.drafting.precedents import Precedents
from termloom_models.drafting.search import Route, Search
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.drafting.weights import PIECE
from termloom_models.numerics.arrays import Floats, even_sample

# Of a larger lexicon, only a sample shows how words follow each other. All its words count as known.
MOST_LEXICON_TERMS = 20_000
_COLUMNS = {name: column for column, name in enumerate(PIECE)}
_BRACKETS = ("(", ")"), ("[", "]"), ("「", "」")


class Composed(NamedTuple):
    """The drafts of one term, with a row of `weights.DRAFT` features for each."""

    tokens: list[Tokens]
    pieces: list[list[Piece]]
    features: Floats


class Composer:
    def __init__(self, study: Study, material: Material, grammar: Grammar | None = None) -> None:
        examples, self._fillers = study.examples, study.fillers
        self._translations = dict.fromkeys(example.target for example in examples)
        terms = [tokens for tokens in map(tokenise, material.terms) if tokens not in self._translations]
        sample = [terms[row] for row in even_sample(len(terms), MOST_LEXICON_TERMS).tolist()]
        words = [*material.words, *(token for tokens in terms for token in tokens)]
        self.fluency = Fluency([*(example.target for example in examples), *sample], words)
        self.table = PhraseTable(examples)
        new_words = NewWords(word_pairs(examples), study.letters, self.fluency, material.glossary)
        self._choices = Choices(self.table, new_words, self.fluency)
        self._order, self._joints, self._agreement = grammar or Grammar.of(study)
        self._precedents = Precedents(examples)
        self._never_last = study.loose - {example.target[-1] for example in examples}
        self.joint_tokens = {token for joint in self._joints.choices for token in joint}

    def read(self, term: str) -> Source:
        return Source(term, self._fillers)

    def search(self, source: Source) -> Search:
        pieces = pieces_of(source, self.table, self._choices)
        return Search(source, pieces, self._order, self._joints, self.fluency)

    def compose(self, source: Source) -> Composed:
        search = self.search(source)
        routes = search.run()
        drafts = [route.tokens for route in routes]
        features = [
            _summed_features(search.pieces, routes),
            np.array([route.features for route in routes]),
            np.array([self._flaws(source, tokens) for tokens in drafts]),
            np.array(self._precedents.judge(source, drafts)),
            self._agreement.judge(source, [(route.tokens, route.origins) for route in routes]),
        ]
        pieces = [[search.pieces[number] for number in route.pieces] for route in routes]
        return Composed(drafts, pieces, np.hstack(features))

    def _flaws(self, source: Source, tokens: Tokens) -> tuple[int, int, bool, bool]:
        unclosed = sum([abs(tokens.count(left) - tokens.count(right)) for left, right in _BRACKETS])
        # A wrong link can make a small word pass for a translation, as "la" for "lens".
        is_cut_short = tokens[-1] in self._never_last and tokens[-1] != source.tokens[-1]
        return len(tokens) - len(set(tokens)), unclosed, is_cut_short, tokens in self._translations


def _summed_features(pieces: list[Piece], routes: list[Route]) -> Floats:
    used = [number for route in routes for number in route.pieces]
    rows = {number: row for row, number in enumerate(dict.fromkeys(used))}
    table = [[0.0] * len(PIECE) for _ in rows]
    for number, values in zip(rows, table, strict=True):
        for name, value in (*pieces[number].choice.features.items(), *pieces[number].features.items()):
            values[_COLUMNS[name]] += value
    starts = np.cumsum([0, *(len(route.pieces) for route in routes[:-1])])
    sums: Floats = np.add.reduceat(np.array(table)[[rows[number] for number in used]], starts)
    return sums
