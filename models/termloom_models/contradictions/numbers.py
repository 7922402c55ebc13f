"""Numbers that both terms have, and that still say different things: by their sign, or by their place.

Each rule gives the place of a number in the one term, and that of the number at odds with it in the other.
"""

from collections import defaultdict

import regex

from termloom_models.contradictions import numerals
from termloom_models.contradictions.contradiction import Spans
from termloom_models.contradictions.marks import NUMBER, Mark, marks
from termloom_models.contradictions.reading import FIRM_LINK, TermReading

# Anywhere else, a dash joins a number to a name or to another number, as in "IL-6" and "5 -10".
_MINUS = regex.compile(r"(?r)(?<=^|[(\[=<>≤≥]|[^\d\s] )[-−–－]$")
_ANY_SIGN = regex.compile(r"(?r)[\p{Pd}−+±] ?$")
_JOINTS = ("", " ", "-")


def lost_minus(own: TermReading, other: TermReading) -> Spans | None:
    """`own` has -5 where `other` has 5, with no word that could stand for the sign."""
    for number in _numbers(own.term):
        start, end = number.span
        if not (own.term[start].isdigit() and _MINUS.search(own.term[:start])):
            continue
        twins = [each for each in _numbers(other.term) if each.values & number.values]
        is_signed = any(_ANY_SIGN.search(other.term[: each.span[0]]) for each in twins)
        is_said = other.has("−") or numerals.minus_word(other.usage.language) in other.term.lower()
        if twins and not (is_signed or is_said):
            return (start - 1, end), twins[0].span
    return None


def swapped(own: TermReading, other: TermReading) -> Spans | None:
    """A word and its translation go with different numbers, as in "type 1 grade 2" and "type 2 grade 1".

    The order alone proves nothing, since the "2nd phalanx of the 3rd finger" is "第3指の第2指節".
    """
    if len(_numbers(own.term)) < 2 or len(_numbers(other.term)) < 2:
        return None
    ours, theirs = _neighbours(own), _neighbours(other)
    for part, links in zip(own.parts, own.links, strict=True):
        linked = [each.key for each, link in links if link >= FIRM_LINK]
        beside = [number for key in linked for side in (0, 1) for number in theirs[key, side]]
        if _values(ours[part.key, 0] + ours[part.key, 1]) & _values(beside):
            continue
        # On the same side only: "2nd and 3rd toes" are "orteils 2 et 3".
        for side in 0, 1:
            rivals = [number for key in linked for number in theirs[key, side]]
            if rivals and ours[part.key, side]:
                return ours[part.key, side][0].span, rivals[0].span
    return None


def _numbers(term: str) -> list[Mark]:
    return [mark for mark in marks(term) if mark.family == NUMBER and mark.firm]


def _values(numbers: list[Mark]) -> set[str]:
    return {value for number in numbers for value in number.values}


def _neighbours(reading: TermReading) -> dict[tuple[str, int], list[Mark]]:
    """The numbers right before (0) and right after (1) each part, by its key. Lists are left out."""
    found = defaultdict(list)
    for number in _numbers(reading.term):
        for part in () if number.series else reading.parts:
            for side, (left, right) in enumerate(((number.span, part.span), (part.span, number.span))):
                if left[1] <= right[0] and reading.term[left[1] : right[0]] in _JOINTS:
                    found[part.key, side].append(number)
    return found
