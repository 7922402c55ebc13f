"""Bridge pairs that show the blend and the forest what a right pair is like, while seeds are few.

They are labels and nothing else. No view learns from them, their sources stay open and their targets free.
So nothing that describes a candidate can reveal that it is in the bridge.
"""

from collections.abc import Sequence

import numpy as np

from termloom_models.methods.default.problem import Problem
from termloom_models.numerics.arrays import Ints
from termloom_models.task import Pair

MAX_SEEDS = 200
MAX_EXAMPLES = 600
# A word with more translations in the lexicon is too vague to resemble a term.
MAX_TRANSLATIONS = 2


def bridge_examples(problem: Problem, bridge: Sequence[Pair], frequencies: tuple[Ints, Ints]) -> list[Pair]:
    """The bridge pairs most like terms: in both lexicons and both corpora, frequent, and hardly ambiguous.

    Args:
        frequencies: How often each of the problem's sources occurs, and each of its targets.
    """
    if problem.is_seed.sum() >= MAX_SEEDS:
        return []
    sources = {problem.sources[row].casefold(): row for row in np.flatnonzero(problem.is_open)}
    targets = {term.casefold(): column for column, term in enumerate(problem.targets[: problem.lexicon_size])}
    rejected = set(zip(*problem.rejected.nonzero(), strict=True))
    answers: dict[int, set[int]] = {}
    for source, target in bridge:
        row, column = sources.get(source.casefold()), targets.get(target.casefold())
        if row is not None and column is not None and (row, column) not in rejected:
            answers.setdefault(int(row), set()).add(column)

    def occurrences(row: int) -> int:
        return int(min(frequencies[0][row], frequencies[1][list(answers[row])].max()))

    clear = [row for row in sorted(answers) if len(answers[row]) <= MAX_TRANSLATIONS and occurrences(row)]
    chosen = sorted(clear, key=occurrences, reverse=True)[:MAX_EXAMPLES]
    return [(problem.sources[row], problem.targets[column]) for row in chosen for column in answers[row]]
