"""Where in a text a term can start and end, judged without a tagger."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import regex

from termloom_models.corpora import words
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Ints, Mask

MAX_STOP_WORDS = 2
# A stop word that so often stands before one word belongs to it, as in "side effects".
BOUND_SHARE = 0.4
MIN_BOUND_FREQUENCY = 5

_is_capital = regex.compile(r"[\p{Lu}\p{Greek}]").fullmatch
_is_small_number = regex.compile(r"\d{1,2}").fullmatch
# The one Japanese particle that occurs inside terms. The others divide clauses.
_LINKING_PARTICLE = "の"


@dataclass(frozen=True)
class Boundaries:
    """Each array has a value for each token of the corpus."""

    is_content: Mask
    opens: Mask
    continues: Mask
    closes: Mask
    is_number: Mask

    @classmethod
    def of(cls, corpus: Corpus) -> "Boundaries":
        def where(test: Callable[[str], object]) -> Mask:
            return np.array([bool(test(form)) for form in corpus.forms])[corpus.tokens]

        # Stop lists hold inflected forms, such as "peut", whose other forms are no terms either.
        stop = {words.lemma(word, corpus.language) for word in words.listed_stop_words(corpus.language)}
        is_stop = np.array([lemma in stop for lemma in corpus.lemmas])[corpus.text]
        is_content = corpus.is_content[corpus.text] & ~is_stop
        is_letter = where(lambda form: _is_capital(words.bare(form)))
        is_number = where(lambda form: _is_small_number(words.bare(form)))
        is_hyphenated = where(lambda form: form[0] in words.HYPHENS)
        ends_clause = where(lambda form: words.is_particle(form) and form != _LINKING_PARTICLE)
        continues = (corpus.is_word[corpus.text] | is_number) & ~ends_clause
        # "T cell" and "X-ray", but not "A patient".
        leads = is_letter & (~is_stop | np.roll(is_hyphenated, -1))
        opens = is_content | leads | _bound_to_next(corpus, continues & is_stop & np.roll(is_content, -1))
        return cls(is_content, opens, continues, is_content | is_letter | is_hyphenated, is_number)

    def whole_terms(self, starts: Ints, length: int) -> Ints:
        """Of the places where one run of lemmas starts, those where it can be a term."""
        content = int(self.is_content[starts[0] : starts[0] + length].sum())
        if content == 0 or length - content > MAX_STOP_WORDS:
            return starts[:0]
        lasts = starts + length - 1
        # "Diabète de type 2", but not "figure 2".
        return starts[self.closes[lasts] | (self.is_number[lasts] & (content > 1))]


def _bound_to_next(corpus: Corpus, eligible: Mask) -> Mask:
    places = np.flatnonzero(eligible)
    pairs = corpus.text[places].astype(np.int64) * len(corpus.lemmas) + corpus.text[places + 1]
    _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    needed = np.maximum(BOUND_SHARE * corpus.frequencies[corpus.text[places]], MIN_BOUND_FREQUENCY)
    bound = np.zeros_like(eligible)
    bound[places[counts[which] >= needed]] = True
    return bound
