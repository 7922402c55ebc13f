"""The forms in which a text has a run of lemmas, and which of them a dictionary would list.

No grammar is used. A word is in its base form if it is its own lemma. Where words agree, as in "hoher
Blutdruck", the base form has the endings that open the most sentences, since no preposition governs there.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from termloom_models.corpora import words
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Ints, even_sample

PLACES_READ = 60
# The baseness of a lemma that the text has only inflected.
UNSEEN = -1.0


class Form(NamedTuple):
    """Attributes:
    starts: The places read that have it. There are none if it is a lemma that the text has only inflected.
    share: Of the places read.
    inflected: The share of its words that differ from their lemmas.
    baseness: The higher, the likelier it is the base form.
    """

    text: str
    starts: list[int]
    share: float
    inflected: float
    baseness: float


def forms_at(corpus: Corpus, starts: Ints, length: int, also: Ints | None = None) -> list[Form]:
    """The likeliest base form first. Of `starts` a sample is read, and all of `also`."""
    read = starts[even_sample(len(starts), PLACES_READ)]
    read = read if also is None else np.union1d(read, also)
    tokens = corpus.tokens[read[:, None] + np.arange(length)]
    tokens[:, 0] = np.where(
        corpus.opens_sentence[read], corpus.inflections.within_sentence[tokens[:, 0]], tokens[:, 0]
    )
    by_tokens = defaultdict(list)
    for start, run in zip(read.tolist(), map(tuple, tokens.tolist()), strict=True):
        by_tokens[run].append(start)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, list[int]] = defaultdict(list)
    runs = {}
    for run, found in by_tokens.items():
        text = words.bare("".join([corpus.forms[token] for token in run]))
        key = text.lower().replace("’", "'")
        spellings[key][text] += len(found)
        places[key] += found
        runs[key] = list(run)
    forms = []
    for key, written in runs.items():
        share = len(places[key]) / len(read)
        inflected = float(corpus.inflections.is_inflected[written].mean())
        baseness = float(corpus.inflections.baseness[written].sum()) + 0.3 * share
        forms.append(Form(_usual(spellings[key]), places[key], share, inflected, baseness))
    if length == 1 and all(form.inflected for form in forms):
        lemma = corpus.lemmas[corpus.text[read[0]]]
        forms.append(Form(lemma.capitalize() if forms[0].text.istitle() else lemma, [], 0, 0, UNSEEN))
    return sorted(forms, key=lambda form: (-form.baseness, len(form.text)))


def _usual(spellings: Counter[str]) -> str:
    """Of the common spellings, the one with the fewest capitals: the others are mostly headings."""
    most = max(spellings.values())
    common = [text for text, count in spellings.items() if count >= most / 4]
    return min(common, key=lambda text: (sum(map(str.isupper, text)), -spellings[text]))
