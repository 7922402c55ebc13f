"""The translations that a phrase may get, wherever it stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Indel, Prefix

from termloom_models.drafting.coining import coinable
from termloom_models.drafting.fluency import Fluency, ending
from termloom_models.drafting.inflection import Inflector
from termloom_models.drafting.new_words import NewWords
from termloom_models.drafting.ngrams import NO_CONTEXT
from termloom_models.drafting.phrases import GAP, PhraseTable
from termloom_models.drafting.tokens import Tokens, romanised
from termloom_models.drafting.weights import PATH, PIECE

MOST_CHOICES = 9
MARGIN = 4
# Source words that start alike are taken for forms of one word, if little else differs.
RELATIVE_START, LONGEST_ENDING = 4, 3
FAMILY_START = 6
BEST_FEW = 3
REMEMBERED = 1 << 14


class Choice(NamedTuple):
    """Attributes:
    score: Of the features.
    outlook: What the fluency of the tokens will add, as far as can be told without their neighbours.
    share: Its part of the phrase's uses; 0 if it was made up.
    first, last: As in `Rendering`.
    pair: The number of a pair that it comes from.
    """

    tokens: Tokens
    endings: Tokens
    features: dict[str, float]
    score: float = 0
    outlook: float = 0
    share: float = 0
    first: int = 0
    last: int = 0
    pair: int | None = None


class Choices:
    def __init__(self, table: PhraseTable, new_words: NewWords, fluency: Fluency) -> None:
        self._table, self._new_words, self._fluency = table, new_words, fluency
        self._relatives: dict[str, list[str]] = defaultdict(list)
        families: dict[str, dict[Tokens, None]] = defaultdict(dict)
        for (word, *others), renderings in table.renderings.items():
            if not others:
                self._relatives[word[:RELATIVE_START]].append(word)
                families[word[:FAMILY_START]].update(dict.fromkeys(renderings))
        self._inflector = Inflector(families.values(), fluency.vocabulary)
        self._remembered: dict[Tokens, list[Choice]] = {}

    def of(self, phrase: Tokens) -> list[Choice]:
        # An `lru_cache` would refer back to this object, and keep all its tables until garbage is collected.
        choices = self._remembered.get(phrase)
        if choices is None:
            if len(self._remembered) >= REMEMBERED:
                self._remembered.clear()
            choices = self._remembered[phrase] = self._choose(phrase)
        return choices

    def _choose(self, phrase: Tokens) -> list[Choice]:
        """For a single word there is always one that is not empty."""
        choices = list(self._seen(phrase, MOST_CHOICES))
        if len(phrase) == 1:
            if not any(choice.tokens for choice in choices):
                choices += self._made_up(phrase[0])
            choices.sort(key=_worth, reverse=True)
            choices += [form for choice in choices[:BEST_FEW] for form in self._inflected(choice)]
        best: dict[Tokens, Choice] = {}
        for choice in sorted(choices, key=lambda choice: (choice.share > 0, choice.score), reverse=True):
            best.setdefault(choice.tokens, choice)
        ranked = sorted(best.values(), key=_worth, reverse=True)
        least = max((_worth(choice) for choice in ranked if choice.tokens), default=0) - MARGIN
        return [
            choice
            for place, choice in enumerate(ranked)
            if (place < MOST_CHOICES and _worth(choice) >= least) or "copied" in choice.features
        ]

    def _seen(self, phrase: Tokens, most: int) -> Iterator[Choice]:
        table = self._table
        words = [token for token in phrase if token != GAP]
        renderings = sorted(table.renderings.get(phrase, {}).items(), key=lambda entry: -entry[1].count)
        for target, seen in renderings[:most]:
            forward, backward = table.word_for_word(words, target)
            features = {
                "forward": log((seen.count - 0.5) / (table.uses[phrase] + 0.2)),
                "backward": log(seen.count / (table.target_uses[target] + 1)) if target else 0,
                "forward by words": forward,
                "backward by words": backward,
                "seen once": seen.count == 1,
                "phrase": len(words) > 1,
                "pattern": GAP in phrase,
                "left out": not target,
                "unlinked": seen.unlinked / seen.count if target else 0,
                "likeness": sum(_likeness(word, target) for word in words),
            }
            features |= self._length_misfit(words, target)
            yield self._choice(
                target, features, seen.pair, seen.count / table.uses[phrase], seen.first, seen.last
            )

    def _made_up(self, word: str) -> Iterator[Choice]:
        # Numbers, codes and signs mostly stay as they are.
        yield self._choice((word,), {"copied": 1 if coinable(word) else 0.3})
        for tokens, features in self._new_words.guess(word):
            yield self._choice(tokens, features | self._length_misfit([word], tokens))
        for relative in self._relatives.get(word[:RELATIVE_START], ()) if coinable(word) else ():
            shared = Prefix.similarity(word, relative)
            if relative != word and max(len(word), len(relative)) - shared <= min(LONGEST_ENDING, shared - 3):
                borrowed = {"borrowed": 0.5 + (len(word) + len(relative) - 2 * shared) / 4}
                for choice in self._seen((relative,), BEST_FEW):
                    if choice.tokens:
                        yield self._choice(choice.tokens, choice.features | borrowed, choice.pair)

    def _inflected(self, choice: Choice) -> Iterator[Choice]:
        if choice.tokens and "copied" not in choice.features:
            for form, chance in self._inflector.forms(choice.tokens):
                features = choice.features | {"inflected": 1, "inflection": chance}
                yield self._choice(form, features, choice.pair)

    def _length_misfit(self, words: Sequence[str], target: Tokens) -> dict[str, float]:
        ratio = log((sum(map(len, target)) + 0.3) / (self._table.pace * sum(map(len, words)) + 0.3))
        return {"too long" if ratio > 0 else "too short": ratio**2} if target else {}

    def _choice(
        self,
        tokens: Tokens,
        features: dict[str, float],
        pair: int | None = None,
        share: float = 0,
        first: int = 0,
        last: int = 0,
    ) -> Choice:
        fluency, endings = self._fluency, tuple(map(ending, tokens))
        unattested = sum([token not in fluency.vocabulary for token in tokens])
        features = features | {"piece": 1, "tokens": len(tokens), "unattested": unattested}
        score = sum([PIECE[name] * value for name, value in features.items()])
        outlook = PATH["words"] * fluency.words.follow(NO_CONTEXT, tokens)[0]
        outlook += PATH["endings"] * fluency.endings.follow(NO_CONTEXT, endings)[0]
        return Choice(tokens, endings, features, score, outlook, share, first, last, pair)


def _worth(choice: Choice) -> float:
    return choice.score + choice.outlook


def _likeness(word: str, target: Tokens) -> float:
    key = romanised(word)
    best = max([Indel.normalized_similarity(key, romanised(token)) for token in target], default=0.0)
    return max(0, 2 * best - 1)
