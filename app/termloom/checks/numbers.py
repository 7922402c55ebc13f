"""Pairs whose numbers or codes differ.

Number words count too, so that "2nd" contradicts "troisième". But the "distal phalanx of the 2nd finger" is
rightly the "troisième phalange de l'index", and the dictionary itself shows that "index" stands for 2.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from termloom.checks.findings import CheckedPair, Finding, Kind
from termloom.checks.words import Words
from termloom_models.contradictions import codes
from termloom_models.contradictions.marks import NUMBER, marks

# A word stands for a number if this share of its pairs, and this many, have the number on the other side.
MIN_SHARE = 0.6
MIN_PAIRS = 4
PAIRS_SAMPLED = 30


def differing_codes(
    languages: tuple[str, str], entries: Sequence[CheckedPair], sources: Words, targets: Words
) -> Iterator[Finding]:
    by_target_word = _implied_numbers(targets, [entry.source for entry in entries], languages[0])
    by_source_word = _implied_numbers(sources, [entry.target for entry in entries], languages[1])
    for place, entry in enumerate(entries):
        differing = codes.mismatch_in(languages, entry.source, entry.target)
        if differing and (
            codes.mismatch(entry.source, entry.target)
            or not (
                _numbers(" ".join(differing[0]), languages[0]) <= by_target_word(place)
                or _numbers(" ".join(differing[1]), languages[1]) <= by_source_word(place)
            )
        ):
            yield Finding(Kind.CODES, (entry,), codes=differing)


def _implied_numbers(words: Words, other_terms: list[str], other_language: str) -> Callable[[int], set[str]]:
    """A function that gives the numbers which the words of a pair stand for."""

    @cache
    def of_word(word: str) -> set[str]:
        places = words.pairs_with[word]
        sample = places[:: max(len(places) // PAIRS_SAMPLED, 1)]
        counts = Counter(number for at in sample for number in _numbers(other_terms[at], other_language))
        return {
            number for number, count in counts.items() if count >= max(MIN_PAIRS, MIN_SHARE * len(sample))
        }

    return lambda place: {number for word in words.of_pair[place] for number in of_word(word)}


def _numbers(text: str, language: str) -> set[str]:
    return {value for mark in marks(text, language) if mark.family == NUMBER for value in mark.values}
