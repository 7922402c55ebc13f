"""Notice a table whose source column is in the target language, and the other way round."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import langcodes
import regex

from termloom.formats.languages import base_language, find_language, language_name

_MAX_PAIRS = 300
_MIN_WORDS = 3
# Loan words and abbreviations point the wrong way, so one side needs this many times the other's words.
_MARGIN = 3
_WORD = regex.compile(r"[\p{L}\p{M}]{2,}|\p{Han}")
_MIXED_SCRIPTS = {"Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Hans": "Hani", "Hant": "Hani"}

Test = Callable[[str], object]


def warnings_about_order(pairs: list[tuple[str, str]], source: str, target: str) -> Iterator[str]:
    first, second = find_language(source), find_language(target)
    if first and second and _looks_swapped(pairs[:_MAX_PAIRS], first, second):
        names = language_name(first), language_name(second)
        yield (
            f"The columns look swapped: the one taken as {names[0]} seems to be {names[1]}, "
            f"and the one taken as {names[1]} seems to be {names[0]}. Check which is which."
        )


def _looks_swapped(pairs: list[tuple[str, str]], source: str, target: str) -> bool:
    words = [[set(_WORD.findall(cell.lower())) for cell in pair] for pair in pairs]
    left = [word for one, other in words for word in one - other]
    right = [word for one, other in words for word in other - one]
    if len(left) + len(right) < _MIN_WORDS:
        return False
    # The cheapest evidence first: a dictionary of lemmas takes a moment to load.
    for test_for in _script_test, _stop_word_test, _lemma_test:
        if (is_source := test_for(source)) and (is_target := test_for(target)):
            in_place = _only(left, is_source, is_target) + _only(right, is_target, is_source)
            crossed = _only(left, is_target, is_source) + _only(right, is_source, is_target)
            if max(in_place, crossed) >= max(_MIN_WORDS, _MARGIN * min(in_place, crossed)):
                return crossed > in_place
    return False


def _only(words: list[str], passes: Test, fails: Test) -> int:
    """Distinct words, so that one that fills a glossary, such as "gene", does not decide alone."""
    return sum(1 for word in set(words) if passes(word) and not fails(word))


@lru_cache(maxsize=64)
def _script_test(tag: str) -> Test | None:
    script = langcodes.get(tag).maximize().script or ""
    classes = "".join(rf"\p{{Script={each}}}" for each in _MIXED_SCRIPTS.get(script, script).split())
    try:
        return regex.compile(f"[{classes}]").search
    except regex.error:
        return None


def _stop_word_test(tag: str) -> Test | None:
    import stop_words

    listed = frozenset(stop_words.safe_get_stop_words(base_language(tag)))
    return listed.__contains__ if listed else None


def _lemma_test(tag: str) -> Test | None:
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    language = base_language(tag)
    return (lambda word: simplemma.is_known(word, language)) if language in SUPPORTED_LANGUAGES else None
