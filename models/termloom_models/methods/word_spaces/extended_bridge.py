"""The dictionary of the word spaces: the bridge, extended by the seeds and by shared spellings."""

from collections import Counter
from collections.abc import Iterable
from itertools import product

import numpy as np

from termloom_models.corpora.bridge import links_of, spelt_alike
from termloom_models.corpora.corpus import Corpus
from termloom_models.errors import TrainingError
from termloom_models.numerics.arrays import Ints
from termloom_models.task import Pair, Task

MIN_LINKS = 5
MIN_DICE = 0.5

Link = tuple[int, int]


def extended_bridge(task: Task, corpora: tuple[Corpus, Corpus]) -> Ints:
    """Distinct pairs of a source and a target lemma, (links, 2)."""
    rejected = set(task.rejected)
    seeds, bridge = (sorted(set(pairs) - rejected) for pairs in (task.seeds, task.bridge))
    links = {(s, t) for s, t in links_of(seeds + bridge, corpora).tolist()} | links_within(seeds, corpora)
    if len(links) < MIN_LINKS:
        raise TrainingError(
            f"Comparing contexts takes at least {MIN_LINKS} known word pairs that occur in both corpora, "
            f"and there are {len(links)}. Add a bridge dictionary, more seed pairs or more text."
        )
    return np.unique(np.vstack([np.array(list(links), np.int32), spelt_alike(*corpora)]), axis=0)


def links_within(phrases: Iterable[Pair], corpora: tuple[Corpus, Corpus]) -> set[Link]:
    """The words of paired phrases that go with each other more than with any other, by Dice's coefficient."""
    together: Counter[Link] = Counter()
    in_sources: Counter[int] = Counter()
    in_targets: Counter[int] = Counter()
    for pair in phrases:
        source, target = map(Corpus.content_lemmas, corpora, pair)
        in_sources.update(source)
        in_targets.update(target)
        together.update(product(source, target))
    dice = {(s, t): 2 * count / (in_sources[s] + in_targets[t]) for (s, t), count in together.items()}
    best_of_source: dict[int, float] = {}
    best_of_target: dict[int, float] = {}
    for (s, t), value in sorted(dice.items(), key=lambda item: item[1]):
        best_of_source[s] = best_of_target[t] = value
    return {
        (s, t)
        for (s, t), value in dice.items()
        if MIN_DICE <= value == best_of_source[s] == best_of_target[t]
    }
