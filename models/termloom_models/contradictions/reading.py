"""A pair, read part by part: what translates what, and what is left over."""

from dataclasses import dataclass
from math import sqrt

from rapidfuzz.fuzz import ratio

from termloom_models.contradictions.parts import MIN_ROOT, Part, parts
from termloom_models.contradictions.usage import WordUsage

SAME_SPELLING = 0.9
MIN_LIKENESS = 70
# The faintest link clears a word of being a stranger, and so does being likely beside one of the others.
FAINT_LINK = 0.03
LIKELY = 0.15
# It takes a firmer link to count as a word's translation.
FIRM_LINK = 0.15
# A link does not count where the word at its other end has a much stronger one.
MIN_SHARE_OF_STRONGEST = 0.5


@dataclass(frozen=True)
class TermReading:
    """One term of a pair.

    Attributes:
        usage, other_usage: Of its own language, and of the other term's.
        links: For each part, the other term's parts that it goes with, and how strongly.
        strangers: The parts that nothing in the other term accounts for.
    """

    term: str
    usage: WordUsage
    other_usage: WordUsage
    parts: list[Part]
    links: list[list[tuple[Part, float]]]
    strangers: list[Part]

    def has(self, key: str) -> bool:
        return any(part.key == key for part in self.parts)

    def link(self, part: Part, other: Part) -> float:
        return _link(part, other, self.usage, self.other_usage)

    def learnt_link(self, key: str, other_key: str) -> float:
        return _learnt_link(key, other_key, self.usage, self.other_usage)


def read_pair(
    source: str, target: str, usages: tuple[WordUsage, WordUsage]
) -> tuple[TermReading, TermReading]:
    own, other = parts(source), parts(target)
    rows = [[_link(a, b, *usages) for b in other] for a in own]
    columns = [[row[place] for row in rows] for place in range(len(other))]
    return (
        _reading(source, usages[0], usages[1], own, other, rows, columns),
        _reading(target, usages[1], usages[0], other, own, columns, rows),
    )


def look_alike(one: str, other: str) -> bool:
    if one[:2] != other[:2] or min(len(one), len(other)) < MIN_ROOT:
        return False
    return one[:MIN_ROOT] == other[:MIN_ROOT] or ratio(one, other) >= MIN_LIKENESS


def _reading(
    term: str,
    usage: WordUsage,
    other_usage: WordUsage,
    own: list[Part],
    other: list[Part],
    rows: list[list[float]],
    columns: list[list[float]],
) -> TermReading:
    needed = [max(FAINT_LINK, MIN_SHARE_OF_STRONGEST * max(column, default=0)) for column in columns]
    links = [
        [(part, link) for part, link, least in zip(other, row, needed, strict=True) if link >= least]
        for row in rows
    ]
    strangers = [
        part
        for part, found in zip(own, links, strict=True)
        if not found and all(other_usage.probability(each.key, part.key) < LIKELY for each in other)
    ]
    return TermReading(term, usage, other_usage, own, links, strangers)


def _link(one: Part, other: Part, own_usage: WordUsage, other_usage: WordUsage) -> float:
    if one.key == other.key or look_alike(one.spelling, other.spelling):
        return SAME_SPELLING
    return _learnt_link(one.key, other.key, own_usage, other_usage)


def _learnt_link(key: str, translation: str, own: WordUsage, other: WordUsage) -> float:
    """High only if each predicts the other, which a word that goes with everything does not."""
    forward = own.probability(key, translation)
    return forward and sqrt(forward * other.probability(translation, key))
