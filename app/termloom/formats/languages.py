"""Language codes and names, as people write them."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

import langcodes
from language_data import names  # type: ignore[import-untyped]
from language_data.util import data_filename  # type: ignore[import-untyped]

from termloom.formats.errors import FormatError
from termloom.formats.text import clean, excerpt

UNDETERMINED = "und"

# Tools tag Bokmål as Norwegian, and Mandarin as Chinese, about as often as not.
_SAME_LANGUAGE = {"no": "nb", "cmn": "zh"}
# The names that Windows and memoQ give to regions.
_REGION_ALIASES = {"prc": "CN", "hong kong sar": "HK", "macao sar": "MO"}
_CODE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*", re.IGNORECASE | re.ASCII)


def language_tag(text: str) -> str:
    """Give the standard tag for a code or name: "fr_FR" is "fr-FR"; "fra" and "French" are "fr"."""
    tag = find_language(text)
    if tag is None:
        raise FormatError(f"{excerpt(text)} is not a language. Give a code such as en, fr or pt-BR.")
    return tag


@lru_cache(maxsize=1024)
def find_language(text: str) -> str | None:
    """Like `language_tag`, but None for text that is no language."""
    # gettext writes a script as in "sr@latin".
    text = clean(text).replace("@latin", "-Latn").replace("@cyrillic", "-Cyrl")
    if _CODE.fullmatch(text) and langcodes.tag_is_valid(text):
        tag = langcodes.standardize_tag(text)
        return None if base_language(tag) == UNDETERMINED else tag
    return _code_named("language", text)


@lru_cache(maxsize=256)
def language_name(tag: str) -> str:
    """The English name of a standard tag: "pt-BR" is "Portuguese (Brazil)"."""
    return langcodes.get(tag).display_name()


def base_language(tag: str) -> str:
    """Drop the script and region of a standard tag."""
    return tag.partition("-")[0]


def is_among(tag: str, languages: tuple[str, ...]) -> bool:
    """Whether a language is one of those asked for, regions and scripts aside."""
    return _usual_code(tag) in {_usual_code(find_language(each) or each) for each in languages}


def _usual_code(tag: str) -> str:
    base = base_language(tag)
    return _SAME_LANGUAGE.get(base, base)


def find_variety(name: str) -> str | None:
    """The code of a country or of a script, from its name in any language: "Brazil", "Simplified"."""
    return (
        _REGION_ALIASES.get(name.casefold()) or _code_named("script", name) or _code_named("territory", name)
    )


def _code_named(category: str, name: str) -> str | None:
    # `langcodes.find` settles for a prefix, and so would take "German measles" for German.
    codes = _index_of_names(category).get(names.normalize_name(name))
    code = codes[0].decode() if codes else None
    return None if code == UNDETERMINED else code


@cache
def _index_of_names(category: str) -> Mapping[str, list[bytes]]:
    index: Mapping[str, list[bytes]] = names.load_trie(data_filename(f"trie/und/name_to_{category}.marisa"))
    return index
