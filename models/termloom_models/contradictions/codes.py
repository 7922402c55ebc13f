"""Numbers and codes, which a translation must keep.

A number on one side alone proves nothing: the "2nd finger" is the "index". So the sides differ only where
each has something that the other lacks, or where a list has lost a member.
"""

import re
from functools import lru_cache

from termloom_models.contradictions import numerals
from termloom_models.contradictions.marks import NUMBER, Mark, marks

Mismatch = tuple[list[str], list[str]]


def mismatch(source: str, target: str) -> Mismatch | None:
    """The numbers and codes that only the source has and those that only the target has, if they differ."""
    return _compare(marks(source), marks(target))


@lru_cache(maxsize=1 << 16)
def mismatch_in(languages: tuple[str, str], source: str, target: str) -> Mismatch | None:
    """The same, reading these languages' number words too, so that "2nd" contradicts "troisième"."""
    in_source = marks(source, languages[0])
    return _compare(in_source, marks(target, languages[1])) if in_source else None


def _compare(source: list[Mark], target: list[Mark]) -> Mismatch | None:
    if not source or not target:
        return None
    source, target = _split_lists(source, target), _split_lists(target, source)
    only_source, only_target = _unmatched(source, target), _unmatched(target, source)
    in_source = _telling(source, only_source, target, only_target)
    in_target = _telling(target, only_target, source, only_source)
    return (in_source, in_target) if in_source or in_target else None


def _split_lists(own: list[Mark], other: list[Mark]) -> list[Mark]:
    """Take "2,3" for two numbers if the other side has both, as in "2 and 3"."""
    numbers = {value for mark in other if mark.family == NUMBER for value in mark.values}
    split = []
    for mark in own:
        parts = re.findall(r"\d+", mark.text) if mark.family == NUMBER else []
        values = [numerals.of_digits(part) for part in parts]
        if len(parts) > 1 and not mark.values & numbers and all(each & numbers for each in values):
            split += [Mark(part, NUMBER, each) for part, each in zip(parts, values, strict=True)]
        else:
            split.append(mark)
    return split


def _unmatched(own: list[Mark], other: list[Mark]) -> list[Mark]:
    """Each of the other side's marks answers for one at most."""
    unmatched, free = [], list(other)
    for mark in sorted(own, key=lambda mark: not mark.firm):
        if twin := next((each for each in free if _agree(mark, each)), None):
            free.remove(twin)
        else:
            unmatched.append(mark)
    return unmatched


def _telling(own: list[Mark], only_own: list[Mark], other: list[Mark], only_other: list[Mark]) -> list[str]:
    """Those of one side's unmatched marks that point to a mistake."""
    kept_series = {mark.series for mark in own if mark.series and mark not in only_own}

    def is_contradicted(mark: Mark) -> bool:
        return any(rival.family == mark.family and (rival.firm or mark.firm) for rival in only_other)

    def is_lost(mark: Mark) -> bool:
        return mark.series in kept_series and not any(_agree(mark, each) for each in other)

    return list(dict.fromkeys(mark.text for mark in only_own if is_contradicted(mark) or is_lost(mark)))


def _agree(one: Mark, other: Mark) -> bool:
    return one.family == other.family and not one.values.isdisjoint(other.values)
