"""What a corpus shows a person about a term: some uses of it, and the company that it keeps."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from termloom_models.corpora.association import associate
from termloom_models.corpora.bridge import links_of
from termloom_models.corpora.corpus import Corpus
from termloom_models.corpora.words import LINE_BREAK
from termloom_models.task import Pair, Task

SNIPPETS = 2
TOKENS_AROUND = 8
CHARACTERS_AROUND = 90
# Beside an ellipsis, these are only clutter.
PAUSES = " .,;:。、，"
TYPICAL_WORDS = 40
SHARED_SHOWN = 5


class Snippet(NamedTuple):
    before: str
    term: str
    after: str


def concordance(corpus: Corpus, term: str) -> tuple[int, list[Snippet]]:
    """How often the term occurs, and snippets from different parts of the corpus."""
    starts, ends = corpus.find(term)
    # The middles of equal stretches: the very first use is often a title or a table of contents.
    chosen = sorted(
        {(2 * part + 1) * len(starts) // (2 * SNIPPETS) for part in range(SNIPPETS) if len(starts)}
    )
    return len(starts), list(dict.fromkeys(snippet_at(corpus, int(starts[i]), int(ends[i])) for i in chosen))


def snippet_at(corpus: Corpus, start: int, end: int) -> Snippet:
    marked = corpus.written(start, end)
    term = marked.lstrip(" -")
    _, line_start, before = corpus.written(start - TOKENS_AROUND, start).rpartition(LINE_BREAK)
    after, line_end, _ = corpus.written(end, end + TOKENS_AROUND).partition(LINE_BREAK)
    before = (before + marked.removesuffix(term)).lstrip()[-CHARACTERS_AROUND:]
    after = after[:CHARACTERS_AROUND]
    if not line_start and start > TOKENS_AROUND:
        before = "…" + before.lstrip(PAUSES)
    return Snippet(before, term, after if line_end else after.rstrip(PAUSES) + "…")


class SharedContext:
    """The words that are typical of both a source term's contexts and a target's."""

    def __init__(self, task: Task, sources: Sequence[str]) -> None:
        assert task.corpora
        self._corpora = source, target = task.corpora
        self._sources, self._targets = _typical_words(source, sources), _typical_words(target, task.targets)
        self._translations: dict[int, list[int]] = {}
        for word, translation in links_of(chain(task.bridge, task.seeds), task.corpora).tolist():
            self._translations.setdefault(word, []).append(translation)

    def of(self, source: str, target: str) -> list[Pair]:
        theirs = self._targets.get(target, {})
        shared = {
            translation: (place + theirs[translation], word)
            for word, place in self._sources.get(source, {}).items()
            for translation in self._translations.get(word, ())
            if translation in theirs
        }
        best = sorted(shared, key=shared.__getitem__)[:SHARED_SHOWN]
        return [(self._corpora[0].lemmas[shared[t][1]], self._corpora[1].lemmas[t]) for t in best]


def _typical_words(corpus: Corpus, terms: Sequence[str]) -> dict[str, dict[int, int]]:
    """For each term that occurs, its most strongly associated lemmas, each with its place among them."""
    weights = associate(corpus.contexts(terms)[0], corpus.cooccurrences().sum(axis=0), "ll")
    typical = {}
    for row in np.flatnonzero(np.diff(weights.indptr)).tolist():
        cells = slice(weights.indptr[row], weights.indptr[row + 1])
        strongest = weights.indices[cells][np.argsort(-weights.data[cells], kind="stable")[:TYPICAL_WORDS]]
        typical[terms[row]] = {lemma: place for place, lemma in enumerate(strongest.tolist())}
    return typical
