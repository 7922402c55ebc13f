"""Numbers, codes, units and signs, which a translation must keep.

A number on one side alone proves nothing: the "2nd finger" is the "index". So the sides differ only where
each has something that the other lacks, or where a list has lost a member.
"""

import re
from collections.abc import Sequence

from termloom_models.contradictions import numerals
from termloom_models.contradictions.contradiction import Contradiction, Span
from termloom_models.contradictions.marks import NUMBER, Mark, marks

_DIGITS = re.compile(r"\d+")


def mismatch(
    source: str, target: str, languages: tuple[str, str] | tuple[None, None] = (None, None)
) -> Contradiction | None:
    """With languages, their words for numbers and units count too, so that "2nd" contradicts "troisième"."""
    if not (own := marks(source, languages[0])) or not (other := marks(target, languages[1])):
        return None
    own, other = _split_lists(source, own, other), _split_lists(target, other, own)
    only_own, only_other = _unmatched(own, other), _unmatched(other, own)
    in_source, in_target = (
        _telling(own, only_own, other, only_other),
        _telling(other, only_other, own, only_own),
    )
    if not in_source and not in_target:
        return None
    # "5 L" also holds the letter L, but it is as a unit that it differs from "5 G".
    kind = max(mark.kind for mark in (*in_source, *in_target))
    return Contradiction(kind, source, target, _spans(in_source), _spans(in_target))


def _spans(found: list[Mark]) -> list[Span]:
    """In order, with those that overlap joined."""
    spans: list[Span] = []
    for start, end in sorted(mark.span for mark in found):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _split_lists(term: str, own: Sequence[Mark], other: Sequence[Mark]) -> tuple[Mark, ...]:
    """Take "2,3" for two numbers if the other side has both, as in "2 and 3"."""
    numbers = {value for mark in other if mark.family == NUMBER for value in mark.values}
    split = []
    for mark in own:
        parts = list(_DIGITS.finditer(term, *mark.span)) if mark.family == NUMBER else []
        values = [numerals.of_digits(part[0]) for part in parts]
        if len(parts) > 1 and not mark.values & numbers and all(each & numbers for each in values):
            split += [Mark(part.span(), NUMBER, each) for part, each in zip(parts, values, strict=True)]
        else:
            split.append(mark)
    return tuple(split)


def _unmatched(own: Sequence[Mark], other: Sequence[Mark]) -> list[Mark]:
    """Each of the other side's marks answers for one at most."""
    unmatched, free = [], list(other)
    for mark in sorted(own, key=lambda mark: not mark.firm):
        if twin := next((each for each in free if _agree(mark, each)), None):
            free.remove(twin)
        else:
            unmatched.append(mark)
    return unmatched


def _telling(
    own: Sequence[Mark], only_own: list[Mark], other: Sequence[Mark], only_other: list[Mark]
) -> list[Mark]:
    """Those of one side's unmatched marks that point to a mistake."""
    kept_series = {mark.series for mark in own if mark.series and mark not in only_own}

    def is_contradicted(mark: Mark) -> bool:
        return any(rival.family == mark.family and (rival.firm or mark.firm) for rival in only_other)

    def is_lost(mark: Mark) -> bool:
        return mark.series in kept_series and not any(_agree(mark, each) for each in other)

    return [mark for mark in only_own if is_contradicted(mark) or is_lost(mark)]


def _agree(one: Mark, other: Mark) -> bool:
    return one.family == other.family and not one.values.isdisjoint(other.values)
