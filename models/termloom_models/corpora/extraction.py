"""Find a corpus's likely terms with no tagger.

A candidate is a run of words that starts and ends as a term can (see `boundaries`). As with the C-value
(Frantzi, Ananiadou and Mima), its score grows with its length and with its uses outside longer candidates.
That is weighed by how far it behaves as a term (see `termhood`).
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termloom_models.corpora.boundaries import Boundaries
from termloom_models.corpora.concordance import Snippet, snippet_at
from termloom_models.corpora.corpus import Corpus
from termloom_models.corpora.forms import forms_at
from termloom_models.corpora.termhood import Termhood
from termloom_models.numerics.arrays import Ints

MAX_WORDS = 5
MIN_FREQUENCY = 2
# Most single words that pass every other test are still no terms.
SINGLE_WORD = 0.45
MAX_CHARACTERS = 100
# Of each length, so many of the most frequent runs take part.
MAX_RUNS = 100_000
# For each term that is asked for, so many of the most used candidates are judged.
JUDGED_PER_TERM, FEWEST_JUDGED = 3, 10_000


class ExtractedTerm(NamedTuple):
    term: str
    frequency: int
    score: float
    example: Snippet


def extract_terms(corpus: Corpus, limit: int) -> list[ExtractedTerm]:
    """The best candidates first. The inflections of one count together."""
    bounds = Boundaries.of(corpus)
    places = dict(_candidates(corpus, bounds))
    frequencies_of_longer: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for run, starts in places.items():
        parts = {run[first:end] for first in range(len(run)) for end in range(first + 1, len(run) + 1)}
        for part in (parts & places.keys()) - {run}:
            frequencies_of_longer[part].append(len(starts))

    def weight(run: tuple[int, ...]) -> float:
        longer = frequencies_of_longer.get(run, [0])
        own_uses = len(places[run]) - sum(longer) / len(longer)
        return math.log2(1 + max(own_uses, 0)) * (SINGLE_WORD if len(run) == 1 else 1)

    weights = {run: value for run in places if (value := weight(run)) > 0}
    judged = sorted(weights, key=weights.__getitem__, reverse=True)[
        : max(JUDGED_PER_TERM * limit, FEWEST_JUDGED)
    ]
    termhood = Termhood(corpus, bounds.is_content)
    scores = {run: weights[run] * termhood.of(places[run], len(run)) for run in judged}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    terms = (_term(corpus, places[run], len(run), scores[run]) for run in best)
    return [term for term in terms if len(term.term) <= MAX_CHARACTERS]


def _term(corpus: Corpus, starts: Ints, length: int, score: float) -> ExtractedTerm:
    """In its base form, if the text has that."""
    form = next(form for form in forms_at(corpus, starts, length) if form.starts)
    start = form.starts[len(form.starts) // 2]
    return ExtractedTerm(form.text, len(starts), round(score, 2), snippet_at(corpus, start, start + length))


def _candidates(corpus: Corpus, bounds: Boundaries) -> Iterator[tuple[tuple[int, ...], Ints]]:
    """Each run of lemmas with the places where it starts. Only a repeated run is extended by a word."""
    text = corpus.text
    starts = np.flatnonzero(bounds.opens)
    runs = np.zeros(len(starts), np.int64)
    for length in range(1, MAX_WORDS + 1):
        last = text[starts + length - 1]
        kept = bounds.continues[starts + length - 1]
        starts, keys = starts[kept], runs[kept] * len(corpus.lemmas) + last[kept]
        order = np.argsort(keys, kind="stable")
        starts = starts[order]
        _, firsts, runs, counts = np.unique(
            keys[order], return_index=True, return_inverse=True, return_counts=True
        )
        for number in np.argsort(-counts, kind="stable")[: min(MAX_RUNS, (counts >= MIN_FREQUENCY).sum())]:
            places = starts[firsts[number] : firsts[number] + counts[number]]
            if len(whole := bounds.whole_terms(places, length)) >= MIN_FREQUENCY:
                yield tuple(text[whole[0] : whole[0] + length].tolist()), whole
        repeated = counts[runs] >= MIN_FREQUENCY
        starts, runs = starts[repeated], runs[repeated]
