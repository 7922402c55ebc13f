"""What a drafter learns from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from termloom_models.drafting.tokens import is_draftable, tokenise
from termloom_models.other_languages import useful_languages
from termloom_models.task import Pair, Task, require_list
from termloom_models.text.terms import tidy

MOST_BRIDGE_TRANSLATIONS = 6
MOST_OUTSIDE_DRAFTS = 5
# Drafting from another language takes as long as from the source.
MOST_OTHER_LANGUAGES = 2


@dataclass(frozen=True)
class Material:
    """Only plain JSON values, which a model file holds as they are.

    Attributes:
        pairs: The seeds, and the task's phrases.
        terms: The target lexicon, which shows how words are spelt and put together.
        words: More words that exist, from the target corpus.
        glossary: From the bridge dictionary, translations of the source terms' words.
        outside: As `Task.outside_drafts`.
        other_languages: For the most useful ones, the sources' translations into them.
        unconfirmed: Those of the pairs that are phrases, by their sources.
    """

    pairs: list[Pair]
    terms: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    glossary: dict[str, list[str]] = field(default_factory=dict)
    outside: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    other_languages: dict[str, dict[str, str]] = field(default_factory=dict)
    unconfirmed: dict[str, str] = field(default_factory=dict)

    @property
    def seeds(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair[0] not in self.unconfirmed]

    @classmethod
    def of(cls, task: Task) -> Self:
        seeds = {pair for pair in task.seeds if all(map(is_draftable, pair))}
        phrases = _phrases(task)
        pairs = sorted(seeds.union(phrases.items()))
        outside = {
            engine: {source: _usable(texts) for source, texts in sorted(by_source.items())}
            for engine, by_source in sorted(task.outside_drafts.items())
        }
        others = {tag: found.texts for tag, found in useful_languages(task, MOST_OTHER_LANGUAGES).items()}
        return cls(
            pairs, sorted(set(task.targets)), _corpus_words(task), _glossary(task), outside, others, phrases
        )


def _phrases(task: Task) -> dict[str, str]:
    """Those on which no person has spoken."""
    if not task.phrases:
        return {}
    known = {tokenise(source) for source, _ in task.seeds}
    wrong = {(tokenise(source), tokenise(target)) for source, target in task.rejected}
    return {
        source: target
        for source, target in sorted(task.phrases.items())
        if is_draftable(source) and is_draftable(target)
        if tokenise(source) not in known and (tokenise(source), tokenise(target)) not in wrong
    }


def _usable(texts: Sequence[str]) -> list[str]:
    require_list(texts, "outside_drafts")
    return list(filter(is_draftable, map(tidy, texts)))[:MOST_OUTSIDE_DRAFTS]


def _corpus_words(task: Task) -> list[str]:
    if task.corpora is None:
        return []
    corpus = task.corpora[1]
    # A form seen once may be a slip of the pen.
    repeated = np.flatnonzero(np.bincount(corpus.tokens) > 1).tolist()
    return sorted({token for form in repeated for token in tokenise(corpus.forms[form]) if token.isalpha()})


def _glossary(task: Task) -> dict[str, list[str]]:
    if not task.bridge:
        return {}
    needed = {
        token for term in (*task.sources, *(source for source, _ in task.seeds)) for token in tokenise(term)
    }
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for source, target in task.bridge:
        if len(words := tokenise(source)) == 1 and words[0] in needed and tokenise(target):
            found[words[0]][target] = None
    return {word: list(targets)[:MOST_BRIDGE_TRANSLATIONS] for word, targets in found.items()}
