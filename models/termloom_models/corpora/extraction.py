"""Find a corpus's likely terms by their C-value (Frantzi, Ananiadou and Mima), with no tagger.

A candidate is a run of words that starts and ends as a term can (see `boundaries`). Its score grows with its
length and frequency, and falls as far as it occurs only inside longer candidates.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termloom_models.corpora.boundaries import Boundaries
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Ints, even_sample

MAX_WORDS = 5
MIN_FREQUENCY = 2
# Added to the length before its logarithm, or single words would all score 0.
SINGLE_WORD_BONUS = 0.25
MAX_CHARACTERS = 100
# Of each length, so many of the most frequent runs take part.
MAX_RUNS = 100_000
SPELLINGS_SAMPLED = 40
MIN_SHARE_OF_SPELLING = 0.1


class ExtractedTerm(NamedTuple):
    term: str
    frequency: int
    score: float


def extract_terms(corpus: Corpus, limit: int) -> list[ExtractedTerm]:
    """The best candidates first. The inflections of one count together."""
    places = dict(_candidates(corpus))
    frequencies_of_longer: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for run, starts in places.items():
        parts = {run[first:end] for first in range(len(run)) for end in range(first + 1, len(run) + 1)}
        for part in (parts & places.keys()) - {run}:
            frequencies_of_longer[part].append(len(starts))

    def c_value(run: tuple[int, ...]) -> float:
        longer = frequencies_of_longer.get(run, [0])
        length = max(int(corpus.is_content[list(run)].sum()), min(len(run), 2))
        return math.log2(SINGLE_WORD_BONUS + length) * (len(places[run]) - sum(longer) / len(longer))

    scores = {run: score for run in places if (score := c_value(run)) > 0}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    terms = (
        ExtractedTerm(_spelling(corpus, places[r], len(r)), len(places[r]), round(scores[r], 1)) for r in best
    )
    return [term for term in terms if len(term.term) <= MAX_CHARACTERS]


def _candidates(corpus: Corpus) -> Iterator[tuple[tuple[int, ...], Ints]]:
    """Each run of lemmas with the places where it starts. Only a repeated run is extended by a word."""
    text, bounds = corpus.text, Boundaries.of(corpus)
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


def _spelling(corpus: Corpus, starts: Ints, length: int) -> str:
    """Of the common spellings, the one with the fewest capitals, then the shortest: mostly the singular."""
    sample = starts[even_sample(len(starts), SPELLINGS_SAMPLED)].tolist()
    counts = Counter(corpus.written(start, start + length).lstrip(" -") for start in sample)
    most = max(counts.values())
    common = [spelling for spelling, count in counts.items() if count >= MIN_SHARE_OF_SPELLING * most]
    return min(
        common, key=lambda spelling: (sum(map(str.isupper, spelling)), len(spelling), -counts[spelling])
    )
