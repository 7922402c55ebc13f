"""Units of measure, as symbols in any script and as words in any language that Unicode's CLDR covers."""

import re
from functools import cache

import regex
from anyascii import anyascii
from icu4py.messageformat import MessageFormat

# In Latin letters and lower case, with "u" for micro.
_SYMBOL = re.compile(r"[kdcmunpf]?(?:g|l|m|mol|eq|s|gy|sv|bq|pa|hz|v|osm)|k?cal|k?j|iu|min|h|%|‰|deg[cf]")
# Each with all that it may mean. "Гр" is a gram or a gray, and the "Hg" of "mmHg" is often a word of its own.
_SPELLINGS = {"mcg": "ug", "mkg": "ug", "mcl": "ul", "mkl": "ul", "mkmol": "umol", "ui": "iu"}
_SPELLINGS |= {"gr": "g gy", "mmhg": "mm"}
_CLDR_UNITS = {
    "kilogram": "kg",
    "gram": "g",
    "milligram": "mg",
    "microgram": "ug",
    "liter": "l",
    "deciliter": "dl",
    "milliliter": "ml",
    "meter": "m",
    "centimeter": "cm",
    "millimeter": "mm",
    "micrometer": "um",
    "second": "s",
    "minute": "min",
    "hour": "h",
    "day": "day",
    "week": "week",
    "month": "month",
    "year": "year",
}
# Between them they take the plural forms of most languages.
_AMOUNTS = (1, 2, 5, 11)


def of_symbol(written: str) -> list[str]:
    """What a symbol may stand for: nothing, if it is none."""
    latin = written if written == "‰" else anyascii(written.lower().replace("μ", "u"))
    return [latin] if _SYMBOL.fullmatch(latin) else _SPELLINGS.get(latin, "").split()


def named_at(term: str, place: int, language: str) -> tuple[str, int] | None:
    """The symbol of a unit whose name follows that place, as "Gramm" or "毫克", and where the name ends."""
    found = _any_name(language).match(term, place)
    symbol = _names(language).get(found["name"].casefold()) if found else None
    return (symbol, found.end()) if found and symbol else None


@cache
def _any_name(language: str) -> regex.Pattern[str]:
    return regex.compile(r"(?i)[ -]?(?P<name>\L<names>)(?!\p{Cased})", names=list(_names(language)))


@cache
def _names(language: str) -> dict[str, str]:
    names = {}
    for unit, symbol in _CLDR_UNITS.items():
        spelling = MessageFormat(f"{{n,number,::unit/{unit} unit-width-full-name}}", language)
        for amount in _AMOUNTS:
            names[regex.sub(r"\d", "", spelling.format({"n": amount})).strip().casefold()] = symbol
    return names
