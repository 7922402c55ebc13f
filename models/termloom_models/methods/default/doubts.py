"""Doubts: given pairs that the model finds unlikely when it has not been told them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from termloom_models.methods.default.problem import Problem
from termloom_models.model import Doubt
from termloom_models.numerics.arrays import Floats, Ints
from termloom_models.task import Task

# A low probability alone marks every free translation. It takes a rival that leads by this much.
MIN_LEAD = 0.2
DECIMALS = 4


@dataclass(frozen=True)
class HeldOut:
    """Each source's candidates, judged without its own pairs. Both arrays are (sources, width).

    Attributes:
        targets: `NO_TARGET` marks an empty place. Seeds' targets that the lexicon lacks are among them.
    """

    targets: Ints
    probabilities: Floats


def find_doubts(task: Task, problem: Problem, held_out: HeldOut) -> list[Doubt]:
    """Among the seeds and the taken pairs, those whose rival has the largest lead first."""
    rows = {source: row for row, source in enumerate(problem.sources)}
    columns = {target: column for column, target in enumerate(problem.targets)}
    own = defaultdict(set)
    for row, column in zip(*problem.owned.nonzero(), strict=True):
        own[row].add(column)
    rejected = set(task.rejected)

    doubts = []
    for source, target in dict.fromkeys([*task.seeds, *task.taken]):
        if target not in columns or (source, target) in rejected:
            continue
        row = rows[source]
        # A seed's synonyms were ranked by views that had learnt from it, so they cannot vouch for it.
        synonyms = () if problem.is_seed[row] else task.synonyms.get(source, ())
        scores = _best_scores(held_out, [row, *(rows[synonym] for synonym in synonyms)])
        probability = scores.get(columns[target], 0.0)
        rivals = (
            column for column in scores if 0 <= column < problem.lexicon_size and column not in own[row]
        )
        rival = max(rivals, key=scores.__getitem__, default=None)
        if rival is not None and scores[rival] - probability >= MIN_LEAD:
            doubts.append(Doubt(source, target, probability, problem.targets[rival], scores[rival]))
    return sorted(doubts, key=lambda doubt: doubt.probability - doubt.rival_probability)


def _best_scores(held_out: HeldOut, rows: list[int]) -> dict[int, float]:
    """By target, the highest probability that it has for any of these sources."""
    probabilities = np.round(held_out.probabilities[rows].astype(np.float64), DECIMALS).ravel().tolist()
    ascending = sorted(zip(probabilities, held_out.targets[rows].ravel().tolist(), strict=True))
    return {target: probability for probability, target in ascending}
