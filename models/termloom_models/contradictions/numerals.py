"""The values of numerals, however they are written. A value is a plain decimal string, such as "1.25"."""

import os
import unicodedata
from functools import cache, lru_cache

import regex
from icu4py.messageformat import MessageFormat

ROMAN = r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
HAN = r"[二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]"
MAX_SPELT = 20

_HAN_ZEROS = {"千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "億": 8, "亿": 8, "억": 8}
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10}
_THOUSANDS = regex.compile(r"[1-9]\d{0,2}(?:[., ']\d{3})+")
_FORMS = ("", "-masculine", "-feminine", "-neuter")


@lru_cache(maxsize=4096)
def of_digits(written: str) -> frozenset[str]:
    """A comma or a point may start the decimals or group the thousands, so "1,250" has two values."""
    # `regex` knows the digits of newer scripts than `unicodedata` does. Those stay as they are.
    digits = regex.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0], digit[0])), written)
    groups = regex.split(r"\D", digits)
    values = {"".join(groups)} if _THOUSANDS.fullmatch(digits) else set()
    if len(groups) > 2:
        values.add(".".join(groups))
        if _THOUSANDS.fullmatch(digits[: -len(groups[-1]) - 1]):
            values.add(_decimal("".join(groups[:-1]), groups[-1]))
    # Nobody writes "1,000" for one, and taking it so would hide a thousandfold dose.
    elif not (values and digits.endswith("00")):
        values.add(_decimal(*groups))
    return frozenset(values)


def with_han_multiplier(values: frozenset[str], following: str) -> frozenset[str]:
    """Chinese, Japanese and Korean write 15,000 as "1.5万"."""
    if not (zeros := _HAN_ZEROS.get(following)):
        return frozenset()
    parts = (value.partition(".") for value in values)
    return frozenset(
        _decimal(whole + rest[:zeros].ljust(zeros, "0"), rest[zeros:]) for whole, _, rest in parts
    )


def of_roman(written: str) -> str:
    digits = [_ROMAN_DIGITS[letter] for letter in written.upper()]
    return str(sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True)))


def of_han(written: str) -> str:
    value = 0
    for digit in map(unicodedata.numeric, written):
        value = max(value, 1) * 10 if digit == 10 else value + int(digit)
    return str(value)


@cache
def spelt(language: str, kind: str) -> dict[str, str]:
    """The values of a language's first number words, from Unicode's CLDR. `kind` is cardinal or ordinal."""
    words = _spell_out(language, kind)
    # For a language that it lacks, as for "zxx", ICU gives the words of the machine's language.
    if words == _spell_out("zxx", kind) and language.partition("-")[0] != _machine_language():
        return {}
    cardinals = {} if kind == "cardinal" else spelt(language, "cardinal")
    return {word: value for word, value in words.items() if word not in cardinals}


@cache
def minus_word(language: str) -> str:
    """What a language says before a negative number, from Unicode's CLDR."""
    spelling = MessageFormat("{n,spellout}", language)
    return spelling.format({"n": -1}).replace(spelling.format({"n": 1}), "").strip().lower()


def _machine_language() -> str:
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return found[0] if (found := regex.match("[a-z]+", setting)) else "en"


def _spell_out(language: str, kind: str) -> dict[str, str]:
    # For a form that the language lacks, ICU gives the cardinal.
    formats = [MessageFormat(f"{{n,spellout,%spellout-{kind}{form}}}", language) for form in _FORMS]
    return {
        spelling.format({"n": number}).replace("\N{SOFT HYPHEN}", "").lower(): str(number)
        for spelling in formats
        for number in range(1, MAX_SPELT + 1)
    }


def _decimal(whole: str, fraction: str = "") -> str:
    return f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").rstrip(".")
