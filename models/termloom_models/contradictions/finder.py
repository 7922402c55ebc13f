"""All the rules together, for one project."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Self

from termloom_models.archive import packed, unpacked
from termloom_models.contradictions import numbers, opposites
from termloom_models.contradictions.codes import mismatch
from termloom_models.contradictions.contradiction import Contradiction, Difference, Span
from termloom_models.contradictions.marks import NUMBER, marks
from termloom_models.contradictions.reading import LIKELY, TermReading, read_pair
from termloom_models.contradictions.usage import WordUsage, learn_usage
from termloom_models.numerics.arrays import Ints, even_sample
from termloom_models.task import Pair

# More would only take longer. Terms are taken from the start, since look-alikes tend to stand together.
MAX_PAIRS = 20_000
MAX_TERMS = 30_000
PAIRS_REMEMBERED = 1 << 18

_RULES = (
    # Not as a sign, which would leave it no chance: a free translation may say "below" instead.
    (Difference.CODES, numbers.lost_minus),
    (Difference.CODES, numbers.swapped),
    (Difference.OPPOSITES, opposites.translated_opposite),
    (Difference.OPPOSITES, opposites.contrast),
    (Difference.NEGATION, opposites.lost_negation),
    (Difference.CODES, opposites.swapped_abbreviation),
)


class ContradictionFinder:
    """Finds where a translation says something else than its source. Threads may share it.

    With only the languages it knows numbers, units, signs and prefixes. From the two lexicons it learns which
    words exclude each other, and from the pairs how they are translated. A few wrong pairs do no harm, and
    are found like any other.
    """

    def __init__(
        self,
        languages: tuple[str, str],
        sources: Sequence[str] = (),
        targets: Sequence[str] = (),
        pairs: Sequence[Pair] = (),
    ) -> None:
        self._languages = languages
        sample = [pairs[place] for place in even_sample(len(pairs), MAX_PAIRS)]
        self._usages = learn_usage(languages, sources[:MAX_TERMS], targets[:MAX_TERMS], sample)
        self._remembered = lru_cache(PAIRS_REMEMBERED)(self._find)

    @cached_property
    def state(self) -> Ints:
        """What it has learnt, for a model file."""
        return packed([usage.state() for usage in self._usages])

    @classmethod
    def restore(cls, languages: tuple[str, str], state: Ints) -> Self:
        finder = cls(languages)
        source, target = map(WordUsage.restore, unpacked(state))
        finder._usages, finder.state = (source, target), state
        return finder

    def find(self, source: str, target: str) -> Contradiction | None:
        """The surest contradiction between two terms, if they have any."""
        return self._remembered(source, target)

    def _find(self, source: str, target: str) -> Contradiction | None:
        if found := mismatch(source, target):
            return found
        if spans := opposites.opposite_prefixes(source, target):
            return Contradiction(Difference.OPPOSITES, source, target, [spans[0]], [spans[1]])
        own, other = read_pair(source, target, self._usages)
        if found := mismatch(source, target, self._languages):
            is_implied = _is_implied(found.source_spans, own, other) or _is_implied(
                found.target_spans, other, own
            )
            return None if is_implied else found
        for kind, rule in _RULES:
            if spans := rule(own, other):
                return Contradiction(kind, source, target, [spans[0]], [spans[1]])
            if spans := rule(other, own):
                return Contradiction(kind, source, target, [spans[1]], [spans[0]])
        return None


def _is_implied(spans: Sequence[Span], own: TermReading, other: TermReading) -> bool:
    """Whether words of the other term stand for these numbers, as "index" does for the "2nd finger".

    Its distal phalanx is then rightly the "troisième phalange de l'index".
    """
    implied = {key for part in other.parts for key in other.usage.meanings(part.key, LIKELY)}
    numbers = [
        mark for mark in marks(own.term, own.usage.language) if mark.family == NUMBER and mark.span in spans
    ]
    return bool(numbers) and all(
        implied & {*mark.values, *(part.key for part in own.parts if part.span == mark.span)}
        for mark in numbers
    )
