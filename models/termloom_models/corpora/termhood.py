"""How far a phrase behaves as a term does, judged from the company of its words, with no tagger.

A term is a noun phrase that is whole, holds together, and is not everyday language.
"""

from functools import cached_property

import numpy as np

from termloom_models.corpora import words
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Floats, Ints, Mask, even_sample
from termloom_models.text.terms import is_han

PLACES_READ = 200
# The commonest small words are articles, prepositions or particles, and a noun phrase follows them.
FIRST_NOUN_MARKERS = 2
ROUNDS = 3
LEAST_MARKER = 0.15
# A word's habits are believed once it has been seen so often.
DOUBT = 2.0
# A word that starts or ends a phrase in this share of its uses is fit to do so.
FIT_TO_OPEN, FIT_TO_CLOSE = 0.3, 0.55
# A shorter word is likelier to be an everyday one. An ideograph counts as several letters.
RARE_LENGTH, LETTERS_IN_IDEOGRAPH = 9, 3
EVERYDAY = 0.3
# Places, months and bodies are capitalised throughout, and few glossaries want them.
NAME = 0.5
# An article opens a sentence, and has a content word after it, in these shares of its uses.
OPENS_AS_ARTICLE, LEADS_AS_ARTICLE = 0.06, 0.7
POOR_LINK = 0.4
# A subject's words come in clusters. Everyday ones are spread evenly over stretches of this many tokens.
STRETCH, EVENLY_SPREAD = 600, 0.55


class Termhood:
    def __init__(self, corpus: Corpus, is_content: Mask) -> None:
        """`is_content` has a value for each token."""
        self._corpus, self._is_content = corpus, is_content
        spellings = [words.bare(form).lower() for form in corpus.forms]
        self._spelling_of: Ints = np.unique(spellings, return_inverse=True)[1].astype(np.int32)[corpus.tokens]

    def of(self, starts: Ints, length: int) -> float:
        """From 0 to 1, for a run of lemmas at these places."""
        spread = self._clustering(starts) if length == 1 else 1
        frequency, starts = len(starts), starts[even_sample(len(starts), PLACES_READ)]
        run = self._corpus.text[starts[0] : starts[0] + length]
        content = run[self._is_content[starts[0] : starts[0] + length]]
        firsts, lasts = self._spelling_of[starts], self._spelling_of[starts + length - 1]
        noun = min(self._nouns_and_markers[0][firsts].mean(), 1) ** 2
        edges = self._openers[firsts].mean() * self._closers[lasts].mean()
        whole = 1 - max(self._bond(starts - 1, -1), self._bond(starts + length, 1)) ** 2
        # "Different countries" is a small part of the uses of either word, and "sore throat" is not.
        cohesion = (frequency / self._corpus.frequencies[content].min()) ** 0.3
        specific = self._specific[content]
        rarity = specific[0] if length == 1 else (specific.max() + specific.min()) / 2
        shape = self._links(starts[0], length) * self._as_name(starts, length)
        return float(noun * edges * whole * cohesion * rarity * spread * shape)

    def _clustering(self, starts: Ints) -> float:
        stretches = len(self._corpus.tokens) // STRETCH + 1
        by_chance = stretches * (1 - (1 - 1 / stretches) ** len(starts))
        excess = max(by_chance / len(np.unique(starts // STRETCH)) - 1, 0)
        return float(min(EVENLY_SPREAD + excess / 2, 1))

    def _links(self, start: int, length: int) -> float:
        """Unlike "spread of the virus", "wash the hands" and "hands are dirty" are no noun phrases."""
        is_content = self._is_content[start : start + length]
        links = start + 1 + np.flatnonzero(is_content[:-1] & ~is_content[1:])
        lemmas, markers = self._corpus.text[links], self._nouns_and_markers[1]
        is_poor = self._is_article[links] | (self._corpus.is_word[lemmas] & (markers[lemmas] < LEAST_MARKER))
        return POOR_LINK if is_poor.any() else 1

    def _as_name(self, starts: Ints, length: int) -> float:
        corpus = self._corpus
        places = (starts[:, None] + np.arange(length)).ravel()
        places = places[self._is_content[places] & ~corpus.opens_sentence[places]]
        if not len(places) or corpus.language.partition("-")[0] in words.CAPITALISE_NOUNS:
            return 1
        return NAME if self._is_title[corpus.tokens[places]].mean() > 0.8 else 1

    def _bond(self, neighbours: Ints, step: int) -> float:
        """How surely one and the same content word stands in these places, or behind a small word there."""
        corpus = self._corpus
        is_small = corpus.is_word[corpus.text[neighbours]] & ~self._is_content[neighbours]
        neighbours = neighbours + step * is_small
        lemmas = corpus.text[neighbours[self._is_content[neighbours]]]
        most = int(np.unique(lemmas, return_counts=True)[1].max(initial=0))
        return most / (len(neighbours) + 0.2) if most > 1 else 0

    def _share(self, values: Floats | Mask, where: Mask, usual: float) -> Floats:
        """For each spelling, the mean of its tokens' values, drawn towards the usual one."""
        spellings, size = self._spelling_of[where], int(self._spelling_of.max()) + 1
        sums = np.bincount(spellings, values[where], size)
        shares: Floats = (sums + DOUBT * usual) / (np.bincount(spellings, minlength=size) + DOUBT)
        return shares

    def _fitness(self, does: Mask, enough: float) -> Floats:
        return (self._share(does, self._is_content, enough) / enough).clip(max=1)

    @cached_property
    def _openers(self) -> Floats:
        opens = ~np.roll(self._is_content, 1)
        return self._fitness(opens, FIT_TO_OPEN)

    @cached_property
    def _closers(self) -> Floats:
        """An adjective such as "upper" hardly ever ends a phrase, nor does a verb before its article."""
        closes = ~np.roll(self._is_content | self._is_article, -1)
        return self._fitness(closes, FIT_TO_CLOSE) ** 2

    @cached_property
    def _is_article(self) -> Mask:
        """For each token: it is a small word that opens sentences, and mostly has a content word after it."""
        corpus = self._corpus
        is_small = corpus.is_word[corpus.text] & ~self._is_content
        opens = self._share(corpus.opens_sentence, is_small, 0) > OPENS_AS_ARTICLE
        leads = self._share(np.roll(self._is_content, -1), is_small, 0) > LEADS_AS_ARTICLE
        is_article: Mask = is_small & (opens & leads)[self._spelling_of]
        return is_article

    @cached_property
    def _is_title(self) -> Mask:
        """For each form."""
        return np.array([words.bare(form).istitle() for form in self._corpus.forms])

    @cached_property
    def _nouns_and_markers(self) -> tuple[Floats, Floats]:
        """For each spelling, how well it follows the small words that nouns follow: 1 is usual for a noun.
        And for each lemma, how far it is such a small word.

        Words and markers define each other in turn. "To be" and "can" turn out to mark no nouns.
        """
        corpus = self._corpus
        before = np.roll(corpus.text, 1)
        is_small = corpus.is_word[corpus.text] & ~self._is_content
        marked = self._is_content & np.roll(is_small, 1)
        uses = np.bincount(before[marked], minlength=len(corpus.lemmas))
        markers = np.zeros(len(uses))
        markers[np.argsort(-uses, kind="stable")[:FIRST_NOUN_MARKERS]] = 1
        first = markers > 0
        nouns: Floats = np.ones(int(self._spelling_of.max()) + 1)
        for _ in range(ROUNDS if marked.any() else 0):
            values = markers[before]
            nouns = self._share(values, marked, float(values[marked].mean()))
            followers = np.bincount(before[marked], nouns[self._spelling_of[marked]], len(uses))
            usual = followers[first].sum() / uses[first].sum()
            nouns /= usual
            markers = np.minimum((followers / usual + DOUBT / 2) / (uses + DOUBT) / 0.8, 1) ** 3
        return nouns, markers

    @cached_property
    def _specific(self) -> Floats:
        """For each lemma. Some stop list holds most everyday words, and the lemmatiser lacks rare ones."""
        corpus = self._corpus
        everyday = words.everyday_words(corpus.language)
        lengths = [len(lemma) * (LETTERS_IN_IDEOGRAPH if is_han(lemma) else 1) for lemma in corpus.lemmas]
        specific = np.minimum(0.25 + 0.75 * np.array(lengths) / RARE_LENGTH, 1)
        is_rare = [not words.is_known(lemma, corpus.language) for lemma in corpus.lemmas]
        if words.has_lemmatiser(corpus.language):
            specific = np.where(is_rare, np.sqrt(specific), specific)
        return np.where([lemma in everyday for lemma in corpus.lemmas], EVERYDAY, specific)
