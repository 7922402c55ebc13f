"""Run the checks on some pairs, and put the findings in order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from termloom.checks.findings import CheckedPair, Finding, Kind
from termloom.checks.spellings import spelling_variants
from termloom.checks.words import Words
from termloom_models.contradictions import ContradictionFinder
from termloom_models.model import Doubt

DICTIONARIES_REMEMBERED = 4


def check(
    finder: ContradictionFinder, entries: Sequence[CheckedPair], doubts: Sequence[Doubt] = ()
) -> list[Finding]:
    """All findings, by kind. Within a kind the model's order counts: `doubts` has the strongest first."""
    places = {(doubt.source, doubt.target): place for place, doubt in enumerate(doubts)}
    doubted = {entry: places[entry[:2]] for entry in entries if entry[:2] in places}
    faults, variants = _check_texts(finder, tuple(entries))
    # A doubt about a pair that is listed already is shown there, so that nobody judges a pair twice.
    listed = {entry for finding in faults for entry in finding.entries}
    unlikely = [Finding(Kind.UNLIKELY, (entry,)) for entry in doubted if entry not in listed]

    def seriousness(finding: Finding) -> tuple[int, int]:
        return list(Kind).index(finding.kind), min(doubted.get(e, len(doubts)) for e in finding.entries)

    return [
        replace(finding, doubts={e: doubts[doubted[e]] for e in finding.entries if e in doubted})
        for finding in sorted([*faults, *unlikely], key=seriousness)
    ] + variants


@lru_cache(DICTIONARIES_REMEMBERED)
def _check_texts(
    finder: ContradictionFinder, entries: tuple[CheckedPair, ...]
) -> tuple[list[Finding], list[Finding]]:
    """Remembered by the pairs themselves, so that paging and dismissing are quick and nothing goes stale."""
    words = Words(entry.source for entry in entries), Words(entry.target for entry in entries)
    faults = [*_contradictions(finder, entries), *_shared_targets(entries)]
    return faults, spelling_variants(entries, *words)


def _contradictions(finder: ContradictionFinder, entries: Sequence[CheckedPair]) -> Iterator[Finding]:
    for entry in entries:
        if found := finder.find(entry.source, entry.target):
            yield Finding(Kind.OPPOSITES if found.is_of_words else Kind.CODES, (entry,), found)


def _shared_targets(entries: Sequence[CheckedPair]) -> Iterator[Finding]:
    by_target = defaultdict(list)
    for entry in entries:
        by_target[entry.target.casefold()].append(entry)
    for sharers in by_target.values():
        if len({entry.source_id for entry in sharers}) > 1:
            yield Finding(Kind.SHARED, tuple(sharers))
