"""What a memory shows a person about a term: how it was translated, how often, and where."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from termloom_models.corpora.concordance import Snippet
from termloom_models.corpora.corpus import Occurrences
from termloom_models.corpora.forms import forms_at
from termloom_models.memories.memory import Memory
from termloom_models.memories.options import Run, wordings
from termloom_models.memories.stretches import Stretches, stretches_for
from termloom_models.numerics.arrays import even_sample

# Of a more frequent term so many uses are read, and the counts are estimates.
MOST_USES = 2000
# A use counts for a wording only if that is at least so likely there.
LEAST_CHANCE, LEAST_CHANCE_IF_NAMED = 0.25, 0.02
# Examples are chosen to be near this many tokens long.
GOOD_LENGTH = 14


class SegmentPair(NamedTuple):
    """A segment with a term marked, and its translation likewise. Segments are numbered from 0."""

    number: int
    source: Snippet
    target: Snippet


class UsedTranslation(NamedTuple):
    """`spellings` are all the forms that the memory has it in, case-folded."""

    text: str
    count: int  # type: ignore[assignment]
    spellings: list[str]
    examples: list[SegmentPair]


class MemoryUses(NamedTuple):
    """How often a term occurs, and its translations, the most used first. Inflections count together."""

    count: int  # type: ignore[assignment]
    translations: list[UsedTranslation]


def usage_of(
    memory: Memory, term: str, targets: Sequence[str] = (), examples: int = 2, most: int = 10
) -> MemoryUses:
    """A translation that is one of `targets`, or an inflection of it, is listed under that spelling."""
    found = memory.source.find(term)
    count = len(found.starts)
    if not count:
        return MemoryUses(0, [])
    read = even_sample(count, MOST_USES)
    uses = Occurrences(found.starts[read], found.ends[read])
    stretches = stretches_for(memory, uses, count)
    names = {run: target for target in reversed(targets) for run in memory.target.runs_of(target)}
    by_use = sorted(_one_for_each_use(memory, stretches, names).items(), key=lambda used: -len(used[1]))
    translations = []
    for wording, rows in by_use[:most]:
        forms = forms_at(
            memory.target, memory.target.starts_of(wording), len(wording), stretches.starts[rows]
        )
        written = next(form for form in forms if form.starts)
        translations.append(
            UsedTranslation(
                names.get(wording, written.text),
                round(len(rows) * count / len(read)),
                [form.text.casefold() for form in forms],
                _examples(memory, uses, stretches, rows, examples),
            )
        )
    return MemoryUses(count, translations)


def _one_for_each_use(memory: Memory, stretches: Stretches, names: dict[Run, str]) -> dict[Run, list[int]]:
    """Where the links of one use leave a doubt, the wording that the other uses have is chosen."""
    chances, uses = stretches.chances.tolist(), stretches.uses.tolist()
    bids: list[tuple[float, int, Run]] = []
    for wording, rows in wordings(memory, stretches).items():
        total = sum([chances[row] for row in rows])
        least = LEAST_CHANCE_IF_NAMED if wording in names or total > 1 else LEAST_CHANCE
        bids += [(chances[row] * total, row, wording) for row in rows if chances[row] >= least]
    chosen = defaultdict(list)
    for _, row, wording in {uses[bid[1]]: bid for bid in sorted(bids)}.values():
        chosen[wording].append(row)
    return chosen


def _examples(
    memory: Memory, uses: Occurrences, stretches: Stretches, rows: list[int], most: int
) -> list[SegmentPair]:
    """Surely aligned, easy to read, and all different."""
    segments = memory.target.segments_at(stretches.starts[rows])
    misfit = abs(np.log(memory.target.lengths[segments] / GOOD_LENGTH))
    shown: dict[str, SegmentPair] = {}
    for place in np.argsort(misfit - 2 * stretches.chances[rows], kind="stable").tolist():
        if len(shown) >= most:
            break
        row, use = rows[place], stretches.uses[rows[place]]
        source = memory.source.snippet(int(uses.starts[use]), int(uses.ends[use]))
        target = memory.target.snippet(int(stretches.starts[row]), int(stretches.ends[row]))
        shown.setdefault("".join(source), SegmentPair(int(segments[place]), source, target))
    return list(shown.values())
