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
INSEPARABLE_SHARE = 0.9

_is_capital = regex.compile(r"[\p{Lu}\p{Greek}]").fullmatch
_is_small_number = regex.compile(r"\d{1,2}").fullmatch
# The one Japanese particle that occurs inside terms. The others divide clauses.
_LINKING_PARTICLE = "の"
# "And" and "or" join two terms, and are hardly ever part of one.
_CONJUNCTIONS = {
    "ar": "و أو", "bg": "и или", "ca": "i o", "cs": "a nebo", "da": "og eller",
    "de": "und oder sowie", "el": "και ή", "en": "and or", "es": "y e o u", "et": "ja või",
    "fa": "و یا", "fi": "ja tai", "fr": "et ou", "hi": "और या", "hr": "i ili",
    "hu": "és vagy", "id": "dan atau", "it": "e ed o", "ja": "および または 及び", "ko": "및 또는",
    "lt": "ir arba", "lv": "un vai", "nb": "og eller", "nl": "en of", "no": "og eller",
    "pl": "i lub oraz", "pt": "e ou", "ro": "și sau", "ru": "и или", "sk": "a alebo",
    "sl": "in ali", "sv": "och eller", "th": "และ หรือ", "tr": "ve veya", "uk": "і й та або",
    "vi": "và hoặc", "zh": "和 或 及 与 與",
}  # fmt: skip


@dataclass(frozen=True)
class Boundaries:
    """Each array has a value for each token of the corpus."""

    is_content: Mask
    opens: Mask
    continues: Mask
    closes: Mask
    is_number: Mask
    has_sequel: Mask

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
        conjunctions = _CONJUNCTIONS.get(corpus.language.partition("-")[0], "").split()
        ends_clause |= where(lambda form: form.strip() in conjunctions)
        continues = (corpus.is_word[corpus.text] | is_number) & ~ends_clause
        # "T cell" and "X-ray", but not "A patient".
        leads = is_letter & (~is_stop | np.roll(is_hyphenated, -1))
        opens = is_content | leads | _bound_to_next(corpus, continues & is_stop & np.roll(is_content, -1))
        closes = is_content | is_letter | is_hyphenated
        if corpus.language.partition("-")[0] in words.CAPITALISE_NOUNS:
            closes &= is_hyphenated | where(lambda form: not form.islower())
        # Neither half of "COVID-19" or "long-term" is a term.
        return cls(
            is_content, opens & ~is_hyphenated, continues, closes, is_number, np.roll(is_hyphenated, -1)
        )

    def whole_terms(self, starts: Ints, length: int) -> Ints:
        """Of the places where one run of lemmas starts, those where it can be a term."""
        content = int(self.is_content[starts[0] : starts[0] + length].sum())
        if content == 0 or length - content > MAX_STOP_WORDS:
            return starts[:0]
        lasts = starts + length - 1
        # "Diabète de type 2", but not "figure 2".
        return starts[
            (self.closes[lasts] | (self.is_number[lasts] & (content > 1))) & ~self.has_sequel[lasts]
        ]


def _bound_to_next(corpus: Corpus, eligible: Mask) -> Mask:
    places = np.flatnonzero(eligible)
    pairs = corpus.text[places].astype(np.int64) * len(corpus.lemmas) + corpus.text[places + 1]
    _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    needed = np.maximum(BOUND_SHARE * corpus.frequencies[corpus.text[places]], MIN_BOUND_FREQUENCY)
    # "The side effects" shows that "side" is no determiner. Nothing shows that of "any abnormality".
    commonest = np.argmax(corpus.frequencies * corpus.is_word * ~corpus.is_content)
    follows_article = np.bincount(which, corpus.text[places - 1] == commonest) > 0
    is_inseparable = counts[which] >= INSEPARABLE_SHARE * corpus.frequencies[corpus.text[places + 1]]
    bound = np.zeros_like(eligible)
    bound[places[(counts[which] >= needed) & (follows_article[which] | is_inseparable)]] = True
    return bound
