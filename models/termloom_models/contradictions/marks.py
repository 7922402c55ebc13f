"""Marks: the numbers, code letters, units and signs in a term, each with what it may mean."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import regex
from anyascii import anyascii

from termloom_models.contradictions import numerals, units
from termloom_models.contradictions.contradiction import Difference, Span
from termloom_models.text.terms import MAX_CHARACTERS, words

NUMBER = "number"
LETTER = "letter"
GREEK = "greek"


class Mark(NamedTuple):
    """Attributes:
    span: The number or code that it is part of, for showing.
    family: Only marks of one family can contradict each other.
    values: What it may stand for.
    firm: False if it may be an ordinary word, or part of one.
    series: What it shares with the other members of a list, as in "2-3-4" and "CD4 and CD8".
    """

    span: Span
    family: str
    values: frozenset[str]
    firm: bool = True
    series: str | None = None
    kind: Difference = Difference.CODES


# Scripts without case, such as Han, set a code right against the next word.
_CASED = r"[\p{Cased}\p{M}]"
_DIGITS = r"(?:(?<![\w.])[1-9]\d{0,2}(?:[ ']\d{3})+(?!\d)|\d+|(?<![\w.)])(?=\.\d))(?:[.,·٫٬]\d+)*"
_NUMBER = regex.compile(
    rf"""(?=[\d.])(?<=(?P<before>\p{{Cased}}*))(?P<digits>{_DIGITS})(?=(?P<after>\p{{Cased}}*))"""
    r"(?=[ -]?(?P<unit>°?\p{Cased}+|[%‰])?)"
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
_OTHER_CAPITAL = regex.compile(
    rf"(?<!{_CASED}|[\d.])(?=\p{{Lu}})[\p{{Cyrillic}}\p{{Greek}}](?!{_CASED}|[\d.'’])"
)
# Such a capital stands for the Latin one of its sound, or for one of these, mostly by its shape.
_AS_LATIN = str.maketrans("ВНРСУХЦΒΗΡΥΧΓ", "BHPCYXCBHPYXC")
_HAN_LETTERS = dict(zip("甲乙丙丁戊", "ABCDE", strict=True))
_HAN_LETTER = regex.compile(f"[{''.join(_HAN_LETTERS)}](?=型)")
# But not the Greek articles, nor the μ of a unit.
_GREEK_LETTER = regex.compile(r"(?<!\p{Greek})(?![ηο]|μ\p{Latin})[α-ω](?!\p{Greek})")
_GREEK_NAMES = {
    "alpha": "α",
    "alfa": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "kappa": "κ",
    "lambda": "λ",
}
_HAN = regex.compile(numerals.HAN)
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_CHROMOSOMES = regex.compile(rf"(?<!{_CASED})[XΧХ][XΧХYΥУ]{{1,4}}(?!{_CASED})")
_ONE_SCRIPT = str.maketrans("ΧХΥУ−–≦≧⩽⩾", "XXYY--≤≥≤≥")
# A ratio, a range, or the chromosomes of "t(9;22)". A longer list may be in any order.
_TWO_NUMBERS = regex.compile(
    r"(?<![\d.,:/]|\d[;~\p{Pd}])(\d+(?:[.,]\d+)?)(?: ?[:/] ?|[;~\p{Pd}])(\d+(?:[.,]\d+)?)(?![:/;~\p{Pd}]?\d)"
)
_COMPARISON = regex.compile(r"[<>]=?|[≤≥≦≧⩽⩾]")
# A hyphen is a minus only where it joins nothing to a code, or a number to nothing.
_SIGNED_CODE = regex.compile(
    rf"(\p{{Lu}}[\p{{Cased}}\d]{{0,5}}) ?\(?(?P<sign>[+−]|(?<! )[-–])(?!{_CASED}|\d|[+/-])\)?"
)
_SIGNED_NUMBER = regex.compile(rf"(?<!{_CASED}|\d ?)(?P<sign>[-+−–±])(\d+(?:[.,]\d+)?)")
_PER = regex.compile(r"(?<!\p{Cased})(\p{Cased}{1,5}) ?/ ?[\d.,]* ?(\p{Cased}{1,5})(?!\p{Cased})")
# Most terms have none of these, and are done with in one search.
_ANY_SIGN = re.compile(r"[\d<>≤≥≦≧⩽⩾+−/]|[A-ZΧХ](?![a-z]{2})|(?<![a-z])[iv][ivx](?![a-hj-z])")


@lru_cache(maxsize=1 << 15)
def marks(term: str, language: str | None = None) -> tuple[Mark, ...]:
    """With a language, its words for numbers and units count too."""
    term = term[:MAX_CHARACTERS]
    text = unicodedata.normalize("NFKC", term)
    found = list(_number_words(text, language)) if language else []
    if _ANY_SIGN.search(text):
        found += [*_numbers(text, language), *_letters(text), *_notation(text)]
    found += [
        _mark((w.start, w.end), GREEK, _GREEK_NAMES[w.key]) for w in words(text) if w.key in _GREEK_NAMES
    ]
    if not text.isascii():
        found += _letters_of_other_scripts(text)
        found += [_mark(h.span(), NUMBER, numerals.of_han(h[0]), firm=False) for h in _HAN.finditer(text)]
    return tuple(found if text == term else _placed_in(term, found))


def _placed_in(term: str, found: list[Mark]) -> Iterator[Mark]:
    """From spans in the normalised term, where "Ⅷ" is four letters, to spans in the term as it is written."""
    origins = [
        each.span() for each in regex.finditer(r"\X", term) for _ in unicodedata.normalize("NFKC", each[0])
    ]
    for mark in found:
        first, last = (origins[min(at, len(origins) - 1)] for at in (mark.span[0], mark.span[1] - 1))
        yield mark._replace(span=(first[0], last[1]))


def _numbers(term: str, language: str | None) -> Iterator[Mark]:
    lists = {place: found[0] for found in _LIST.finditer(term) for place in range(*found.span())}
    for found in _NUMBER.finditer(term):
        before, digits, after = found.group("before", "digits", "after")
        span, values = (found.start("before"), found.end("after")), numerals.of_digits(digits)
        series = before if before.isupper() else lists.get(found.start())
        in_full = numerals.with_han_multiplier(values, term[found.end() : found.end() + 1])
        yield Mark(span, NUMBER, values | in_full, series=series)
        # Longer runs of letters are abbreviations, which get translated: FEV1 is VEMS1.
        if len(before) == 1 and before.isascii() and before.isupper():
            yield _mark(span, f"before {min(values)}", before)
        # Other small letters are units and the endings of ordinals, unless a number follows, as in 17q21.
        is_inner = term[found.end() + 1 : found.end() + 2].isdigit()
        if len(after) == 1 and after.isascii() and (after.lower() in "abcd" or is_inner):
            yield _mark(span, f"after {min(values)}", after.lower())
        elif not before and (meanings := units.of_symbol(found["unit"] or "")):
            with_unit = found.start(), found.end("unit")
            yield _mark(with_unit, f"unit of {min(values)}", *meanings, kind=Difference.UNITS)
        elif language and not before and (named := units.named_at(term, found.end(), language)):
            unit, end = named
            yield _mark((found.start(), end), f"unit of {min(values)}", unit, kind=Difference.UNITS)


def _letters(term: str) -> Iterator[Mark]:
    for found in _LETTERS.finditer(term):
        span, text, following = found.span(), found[0], term[found.end() : found.end() + 1]
        firm = not _may_be_a_word(term, span)
        if roman := found["roman"]:
            value = numerals.of_roman(roman)
            if len(text) == 1:
                yield _mark(span, LETTER, text, value, firm=firm)
            if (text, following) != ("X", "-"):
                yield _mark(span, NUMBER, value, firm=firm)
            if found["subtype"]:
                yield _mark(span, f"after {value}", found["subtype"].lower())
        elif found["small_roman"]:
            yield _mark(span, NUMBER, numerals.of_roman(text), firm=False)
        elif found["stem"]:
            yield _mark(span, found["stem"], found["member"])
        else:
            yield _mark(span, LETTER, text, firm=firm)


def _letters_of_other_scripts(term: str) -> Iterator[Mark]:
    for found in _OTHER_CAPITAL.finditer(term):
        in_latin = anyascii(found[0]), found[0].translate(_AS_LATIN)
        yield _mark(found.span(), LETTER, *in_latin, firm=not _may_be_a_word(term, found.span()))
    for found in _HAN_LETTER.finditer(term):
        yield _mark(found.span(), LETTER, _HAN_LETTERS[found[0]])
    for found in _GREEK_LETTER.finditer(term):
        yield _mark(found.span(), GREEK, found[0])


def _may_be_a_word(term: str, capitals: Span) -> bool:
    """A capital at the start may be an article or a pronoun."""
    return capitals == (0, 1) and term[1:2] == " "


def _notation(term: str) -> Iterator[Mark]:
    """What is written alike in every language: karyotypes, ratios, ranges, units such as mg/dL, and signs."""
    for found in _CHROMOSOMES.finditer(term):
        yield _mark(found.span(), "chromosomes", found[0].translate(_ONE_SCRIPT))
    for found in _TWO_NUMBERS.finditer(term):
        numbers = [min(numerals.of_digits(digits)) for digits in found.groups()]
        yield _mark(found.span(), f"order of {sorted(numbers)}", ":".join(numbers))
    for found in _PER.finditer(term):
        if meanings := list(map("/".join, product(*map(units.of_symbol, found.groups())))):
            yield _mark(found.span(), "unit per unit", *meanings, kind=Difference.UNITS)
    for found in _COMPARISON.finditer(term):
        sign = found[0].translate(_ONE_SCRIPT).replace("<=", "≤").replace(">=", "≥")
        yield _mark(found.span(), "comparison", sign, kind=Difference.SIGNS)
    for found in _SIGNED_CODE.finditer(term):
        sign = found["sign"].translate(_ONE_SCRIPT)
        yield _mark(found.span(), f"sign of {found[1]}", sign, kind=Difference.SIGNS)
    for found in _SIGNED_NUMBER.finditer(term):
        sign = found["sign"].translate(_ONE_SCRIPT)
        yield _mark(
            found.span(), f"sign before {min(numerals.of_digits(found[2]))}", sign, kind=Difference.SIGNS
        )


def _number_words(term: str, language: str) -> Iterator[Mark]:
    cardinals, ordinals = numerals.spelt(language, "cardinal"), numerals.spelt(language, "ordinal")
    for found in _WORD.finditer(term):
        word = found[0].lower()
        # The word for one is often an article too.
        if word in ordinals or cardinals.get(word, "1") != "1":
            yield _mark(found.span(), NUMBER, ordinals.get(word) or cardinals[word], firm=word in ordinals)


def _mark(
    span: Span, family: str, *values: str, firm: bool = True, kind: Difference = Difference.CODES
) -> Mark:
    return Mark(span, family, frozenset(values), firm, kind=kind)
