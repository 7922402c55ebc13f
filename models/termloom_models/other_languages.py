"""Which of a task's other languages are worth consulting, as its seeds show."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from termloom_models.numerics.arrays import even_sample
from termloom_models.task import Pair, Task
from termloom_models.text.terms import ngrams, tidy
from termloom_models.text.vocabulary import Vocabulary, WordList
from termloom_models.views.pieces import PieceView

# Each language costs time, and a further one seldom knows what these do not.
MOST_LANGUAGES = 3
MOST_TESTED_PAIRS = 600
FEWEST_TESTED_PAIRS = 10
LEAST_SKILL = 0.06
UNTESTED_SKILL = 0.15
# A language that has fewer of the terms than this gives too few examples of when to believe it.
LEAST_COVERAGE = 0.05


class OtherLanguage(NamedTuple):
    """Attributes:
    texts: The preferred translation of each source term that has one.
    skill: How much better those of the seeds match their own targets than others, from 0 to 1.
    """

    texts: dict[str, str]
    skill: float


def useful_languages(task: Task, most: int = MOST_LANGUAGES) -> dict[str, OtherLanguage]:
    """The best ones, in the order of their tags."""
    sources = {*task.sources, *(source for source, _ in task.seeds)}
    found = {}
    for tag, pairs in sorted(task.other_languages.items()):
        texts = _preferred(pairs, task.synonyms)
        texts = {source: texts[source] for source in sorted(sources & texts.keys())}
        if texts and len(texts) >= LEAST_COVERAGE * len(sources):
            targets = {texts[source]: target for source, target in sorted(task.seeds) if source in texts}
            found[tag] = OtherLanguage(texts, _skill(list(targets.items())))
    useful = [tag for tag, language in found.items() if language.skill >= LEAST_SKILL]
    useful.sort(key=lambda tag: -found[tag].skill * len(found[tag].texts))
    return {tag: found[tag] for tag in sorted(useful[:most])}


def _preferred(pairs: Sequence[Pair], synonyms: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """A term without a translation of its own takes that of a synonym."""
    own: dict[str, str] = {}
    for source, text in pairs:
        if translation := tidy(text):
            own.setdefault(source, translation)
    return {other: text for source, text in own.items() for other in synonyms.get(source, ())} | own


def _skill(pairs: list[Pair]) -> float:
    """Learn the pieces of half the pairs, and look for the targets of the others. Then change sides."""
    if len(pairs) < FEWEST_TESTED_PAIRS:
        return UNTESTED_SKILL
    # Neighbours in the alphabet are look-alikes, and would teach each other.
    order = np.random.default_rng(0).permutation(even_sample(len(pairs), MOST_TESTED_PAIRS))
    texts, targets = ([pairs[row][side] for row in order] for side in (0, 1))
    vocabulary = Vocabulary(WordList(texts), WordList(targets), partial(ngrams, size=4))
    rows = np.arange(len(order))
    learn = PieceView(vocabulary, searches=True, is_quick=True).study(rows, rows)
    leads = []
    for side in 0, 1:
        scores = learn((rows % 2 != side).astype(np.float32)).search(texts[side::2])
        assert scores is not None
        leads.append(scores[:, side::2].diagonal().mean() - scores[:, side::2].mean())
    return float(np.mean(leads))
