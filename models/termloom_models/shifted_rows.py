"""Notice a list of pairs in which the targets have slipped by a row, as when a cell was deleted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from termloom_models.numerics.arrays import Floats
from termloom_models.task import Pair
from termloom_models.text.terms import word_keys

SPELLING_WEIGHT = 2.0
# A neighbour that fits better by this much counts in full.
CLEAR_LEAD = 0.4
# So much of the evidence so far is staked on each row, and lost if the row fits clearly better as it is.
# High stakes tell soon where terms look alike, and low ones tell at all where only their lengths do.
STAKES = (0.8, 0.4, 0.1)
# At most one in so many sound lists raises the alarm by chance.
ODDS = 200


@dataclass(frozen=True)
class RowShift:
    """Attributes:
    first, last: About where the slip begins and ends, as places in the list from 0.
    offset: 1 if each source's translation stands in the next row, and -1 if in the one before.
    """

    first: int
    last: int
    offset: int


def find_shift(pairs: Sequence[Pair]) -> RowShift | None:
    """The run of rows whose sources fit a neighbour's target better than their own, if beyond chance.

    Terms are compared by spelling and by length, which needs no training and works across scripts.
    It takes some thirty rows to tell, and a few hundred if the two languages look nothing alike.
    """
    if len(pairs) < 3:
        return None
    sources, targets = ([" ".join(word_keys(term)) for term in side] for side in zip(*pairs, strict=True))
    source_lengths, target_lengths = (_standard_lengths(side) for side in (sources, targets))

    def fit(rows: slice, target_rows: slice) -> Floats:
        spelling = process.cpdist(sources[rows], targets[target_rows], scorer=fuzz.ratio) / 100
        fits: Floats = (
            SPELLING_WEIGHT * spelling - np.abs(source_lengths[rows] - target_lengths[target_rows]) / 2
        )
        return fits

    own, head, tail = fit(slice(None), slice(None)), slice(-1), slice(1, None)
    runs = [
        (*_strongest_run(fit(rows, neighbours) - own[rows], stake), offset)
        for offset, rows, neighbours in ((1, head, tail), (-1, tail, head))
        for stake in STAKES
    ]
    evidence, first, last, offset = max(runs)
    if evidence < np.log(ODDS * len(runs) * len(pairs)):
        return None
    return RowShift(first + (offset < 0), last + (offset < 0), offset)


def _standard_lengths(terms: list[str]) -> Floats:
    lengths = np.log([len(term) for term in terms])
    standard: Floats = (lengths - lengths.mean()) / (lengths.std() + 0.1)
    return standard


def _strongest_run(leads: Floats, stake: float) -> tuple[float, int, int]:
    """The log of the most that betting on the neighbours would win over any run of rows, and that run."""
    totals = np.append(0, np.cumsum(np.log1p(stake * np.clip(leads / CLEAR_LEAD, -1, 1))))
    end = int(np.argmax(totals - np.minimum.accumulate(totals)))
    start = int(np.argmin(totals[: end + 1]))
    return float(totals[end] - totals[start]), start, end - 1
