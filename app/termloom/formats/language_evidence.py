"""Judge from a text's words which of two languages it is in."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import regex

from termloom.formats.languages import base_language, find_language, language_name
from termloom.formats.scripts import script_test

_MAX_TEXTS = 300
_MIN_WORDS = 3
# Loan words and abbreviations point the wrong way, so one side needs this many times the other's words.
_MARGIN = 3
_WORD = regex.compile(r"[\p{L}\p{M}]{2,}|\p{Han}")

WordTest = Callable[[str], object]


class Votes(NamedTuple):
    """How many words speak for a guess at their language, and how many against it."""

    pro: int = 0
    contra: int = 0

    @property
    def lead(self) -> int:
        return self.pro - self.contra

    @property
    def are_clear(self) -> bool:
        return max(self) >= max(_MIN_WORDS, _MARGIN * min(self))


class Swap(NamedTuple):
    cause: str
    # False where only a few words point to it.
    is_sure: bool


def votes_for(text: str, language: str, other: str) -> Votes:
    """On whether a text is in `language` rather than in `other`."""
    return _votes(words_in(text), set(), language, other)


def find_swap(pairs: Iterable[tuple[str, str]], source: str, target: str) -> Swap | None:
    """Whether the first texts of the pairs are in the target language, and the second in the source."""
    words = [[words_in(cell) for cell in pair] for pair in islice(pairs, _MAX_TEXTS)]
    left = {word for one, other in words for word in one - other}
    right = {word for one, other in words for word in other - one}
    votes = _votes(left, right, target, source) if len(left) + len(right) >= _MIN_WORDS else Votes()
    if votes.lead <= 0 or not votes.are_clear:
        return None
    one, other = language_name(source), language_name(target)
    cause = (
        f"The columns look swapped: the one taken as {one} seems to be {other}, "
        f"and the one taken as {other} seems to be {one}."
    )
    return Swap(cause, votes.pro >= 2 * _MIN_WORDS)


def fits_better(texts: list[str], rivals: list[str], language: str) -> bool:
    """Whether far more of the words of `texts` are in a language than those of `rivals`."""
    ours, theirs = (words_in(" ".join(each[:_MAX_TEXTS])) for each in (texts, rivals))
    tag = find_language(language)
    for test_for in (script_test, lemma_test) if tag and ours and theirs else ():
        if tag and (test := test_for(tag)):
            share, rival_share = (sum(map(bool, map(test, each))) / len(each) for each in (ours, theirs))
            if abs(share - rival_share) >= 0.5:
                return share > rival_share
    return False


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _votes(words: set[str], other_words: set[str], language: str, other: str) -> Votes:
    """On `words` being in `language`, and `other_words` in `other`. The first clear count decides."""
    votes = Votes()
    for is_language, is_other in _tests(language, other):
        counted = Votes(
            _only(words, is_language, is_other) + _only(other_words, is_other, is_language),
            _only(words, is_other, is_language) + _only(other_words, is_language, is_other),
        )
        if counted.are_clear:
            return counted
        votes = counted if counted.lead else votes
    return votes


def _tests(one: str, other: str) -> Iterator[tuple[WordTest, WordTest]]:
    """The cheapest evidence first: a dictionary of lemmas takes a moment to load."""
    first, second = find_language(one), find_language(other)
    for test_for in script_test, _stop_word_test, lemma_test:
        if first and second and (is_first := test_for(first)) and (is_second := test_for(second)):
            yield is_first, is_second


def _only(words: set[str], passes: WordTest, fails: WordTest) -> int:
    return sum(1 for word in words if passes(word) and not fails(word))


def _stop_word_test(tag: str) -> WordTest | None:
    import stop_words

    listed = frozenset(stop_words.safe_get_stop_words(base_language(tag)))
    return listed.__contains__ if listed else None


def lemma_test(tag: str) -> WordTest | None:
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    language = base_language(tag)
    return (lambda word: simplemma.is_known(word, language)) if language in SUPPORTED_LANGUAGES else None
