"""Marks: the numbers and code letters in a term, each with what it may mean."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from termloom_models.contradictions import numerals

NUMBER = "number"
LETTER = "letter"


class Mark(NamedTuple):
    """Attributes:
    text: The number or code that it is part of, for showing.
    family: Only marks of one family can contradict each other.
    values: What it may stand for.
    firm: False if it may be an ordinary word, or part of one.
    series: What it shares with the other members of a list, as in "2-3-4" and "CD4 and CD8".
    """

    text: str
    family: str
    values: frozenset[str]
    firm: bool = True
    series: str | None = None


# Scripts without case, such as Han, set a code right against the next word.
_CASED = r"[\p{Cased}\p{M}]"
_DIGITS = r"(?:(?<![\w.])[1-9]\d{0,2}(?:[ ']\d{3})+(?!\d)|\d+|(?<![\w.)])(?=\.\d))(?:[.,·٫٬]\d+)*"
_NUMBER = regex.compile(
    rf"(?=[\d.])(?<=(?P<before>\p{{Cased}}*))(?P<digits>{_DIGITS})(?=(?P<after>\p{{Cased}}*))"
)
_LIST = regex.compile(r"\d+(?:[\p{Pd}/~]\d+)+")
_LETTERS = regex.compile(
    rf"""(?=[A-Ziv])(?<!{_CASED}|\d)(?:
        (?P<roman>{numerals.ROMAN})(?P<subtype>[a-dA-D])?
      | (?P<small_roman>i{{2,3}}|iv|vi{{1,3}}|ix)
      | (?P<stem>[A-Z][a-z])(?P<member>[A-Z])(?=\d*(?!{_CASED}))
      | (?<![A-Z]\.)[A-Z](?!\.[A-Z])  # but not the letters of U.S.A.
    )(?:(?<=[a-z][A-Z])|(?!{_CASED}|\d|['’]\p{{L}}))""",
    regex.VERBOSE,
)
_GREEK_LETTER = regex.compile(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")
_HAN = regex.compile(numerals.HAN)
_WORD = regex.compile(r"[\p{L}\p{M}]+")
# Most terms have none of these, and are done with in one search.
_ANY_SIGN = re.compile(r"\d|[A-Z](?![a-z]{2})|(?<![a-z])[iv][ivx](?![a-hj-z])")


def marks(term: str, language: str | None = None) -> list[Mark]:
    """With a language, its number words count too."""
    term = unicodedata.normalize("NFKC", term)
    found = [mark for part in term.split() for mark in _number_words(part, language)] if language else []
    if _ANY_SIGN.search(term):
        found += [*_numbers(term), *_letters(term)]
    if not term.isascii():
        found += [_mark(letter, "greek", letter) for letter in _GREEK_LETTER.findall(term)]
        found += [_mark(han, NUMBER, numerals.of_han(han), firm=False) for han in _HAN.findall(term)]
    return found


def _numbers(term: str) -> Iterator[Mark]:
    lists = {place: found[0] for found in _LIST.finditer(term) for place in range(*found.span())}
    for found in _NUMBER.finditer(term):
        before, digits, after = found.group("before", "digits", "after")
        text, values = before + digits + after, numerals.of_digits(digits)
        series = before if before.isupper() else lists.get(found.start())
        yield Mark(text, NUMBER, values, series=series)
        # Longer runs of letters are abbreviations, which get translated: FEV1 is VEMS1.
        if len(before) == 1 and before.isascii() and before.isupper():
            yield _mark(text, f"before {min(values)}", before)
        # Other small letters are units and the endings of ordinals, unless a number follows, as in 17q21.
        is_inner = term[found.end() + 1 : found.end() + 2].isdigit()
        if len(after) == 1 and after.isascii() and (after.lower() in "abcd" or is_inner):
            yield _mark(text, f"after {min(values)}", after.lower())


def _letters(term: str) -> Iterator[Mark]:
    for found in _LETTERS.finditer(term):
        text, following = found[0], term[found.end() : found.end() + 1]
        # A capital at the start may be an article or a pronoun.
        firm = not (found.start() == 0 and len(text) == 1 and following == " ")
        if roman := found["roman"]:
            value = numerals.of_roman(roman)
            if len(text) == 1:
                yield _mark(text, LETTER, text, value, firm=firm)
            if (text, following) != ("X", "-"):
                yield _mark(text, NUMBER, value, firm=firm)
            if found["subtype"]:
                yield _mark(text, f"after {value}", found["subtype"].lower())
        elif found["small_roman"]:
            yield _mark(text, NUMBER, numerals.of_roman(text), firm=False)
        elif found["stem"]:
            yield _mark(text, found["stem"], found["member"])
        else:
            yield _mark(text, LETTER, text, firm=firm)


@lru_cache(maxsize=1 << 16)
def _number_words(text: str, language: str) -> list[Mark]:
    cardinals, ordinals = numerals.spelt(language, "cardinal"), numerals.spelt(language, "ordinal")
    # The word for one is often an article too.
    return [
        _mark(word, NUMBER, ordinals.get(word) or cardinals[word], firm=word in ordinals)
        for word in _WORD.findall(text.lower())
        if word in ordinals or cardinals.get(word, "1") != "1"
    ]


def _mark(text: str, family: str, *values: str, firm: bool = True) -> Mark:
    return Mark(text, family, frozenset(values), firm)
