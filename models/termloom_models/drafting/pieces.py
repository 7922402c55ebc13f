"""The pieces from which one term's drafts can be put together."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from termloom_models.drafting.choices import Choice, Choices
from termloom_models.drafting.examples import Source
from termloom_models.drafting.phrases import PhraseTable, phrases_of, surroundings
from termloom_models.drafting.tokens import Tokens
from termloom_models.drafting.weights import PIECE

PER_WORD = 6
PER_PHRASE = 3
# The features for `phrases.surroundings`.
SWAYS = "ending after", "last word", "first word"


class Piece(NamedTuple):
    """A choice for some words of one term.

    Attributes:
        words, first, last: Places among the term's content words.
        features: Those that the term adds to the choice's own. The score is that of both.
    """

    choice: Choice
    words: Sequence[int]
    first: int
    last: int
    score: float
    features: dict[str, float]


def pieces_of(source: Source, table: PhraseTable, choices: Choices) -> list[Piece]:
    """At least one piece for each single word."""
    pieces, omissions = [], []
    for phrase, words in phrases_of(source):
        if len(phrase) == 1 or phrase in table.renderings:
            found = list(_placed(choices.of(phrase), phrase, words, source, table))
            found.sort(key=lambda piece: -piece.score - piece.choice.outlook)
            omissions += [piece for piece in found if not piece.choice.tokens]
            pieces += [piece for piece in found if piece.choice.tokens][
                : PER_WORD if len(words) == 1 else PER_PHRASE
            ]
    return pieces + [merged for omission in omissions for merged in _left_out(omission, pieces)]


def _placed(
    choices: list[Choice], phrase: Tokens, words: Sequence[int], source: Source, table: PhraseTable
) -> Iterator[Piece]:
    nearby = [
        (name, PIECE[name], counts, sum(counts.values()) + 2)
        for name, surrounding in zip(SWAYS, surroundings(source, words[-1]), strict=True)
        if (counts := table.nearby.get((phrase, surrounding)))
    ]
    for choice in choices:
        score, features = choice.score, {}
        for name, weight, counts, total in nearby:
            # How much commoner the choice is in this surrounding than elsewhere.
            features[name] = sway = log((counts.get(choice.tokens, 0) / (choice.share + 0.02) + 2) / total)
            score += weight * sway
        if choice.tokens == phrase and phrase[0] in source.names:
            features["name"] = 1
            score += PIECE["name"]
        yield Piece(choice, words, words[choice.first], words[choice.last], score, features)


def _left_out(omission: Piece, pieces: list[Piece]) -> Iterator[Piece]:
    """A word that may go untranslated is taken along by the pieces of a neighbour."""
    word = omission.first
    beside = [piece for piece in pieces if piece.words[-1] == word - 1 or (word == 0 and piece.words[0] == 1)]
    for piece in beside[:PER_PHRASE]:
        features = dict(piece.features)
        for name, value in (*omission.choice.features.items(), *omission.features.items()):
            features[name] = features.get(name, 0) + value
        yield piece._replace(
            words=(*piece.words, word), score=piece.score + omission.score, features=features
        )
