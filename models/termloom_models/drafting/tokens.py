"""The tokens that drafts are made of. Unlike the views' words, they keep accents, signs and script."""

import unicodedata
from functools import lru_cache

import regex

from termloom_models.text.terms import word_keys

Tokens = tuple[str, ...]

# No token holds a space, so these cannot be mistaken for one.
START, END = " start", " end"
# Aligning and drafting cost the square of the length, and so long a text is no term.
MAX_TOKENS = 60

# Scripts without spaces are cut into characters, which the alignment groups again. An elided word
# keeps its apostrophe ("l'"), and so does an ending ("'s").
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Line_Break=Complex_Context}]"
_KATAKANA = r"[\p{Katakana}ーｰﾞﾟ]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--{_UNSPACED}--{_KATAKANA}]"
_TOKEN = regex.compile(
    rf"""{_UNSPACED}\p{{M}}* | {_KATAKANA}+ | \d+(?:[.,]\d+)+ | [\p{{L}}&&{_LETTER}]{{1,2}}['’](?=\p{{L}}|$)
    | (?:(?<=\p{{L}})['’])?{_LETTER}+ | \S""",
    regex.VERBOSE | regex.VERSION1,
)
_SPACED_TOKEN = regex.compile(rf"(\s?)({_TOKEN.pattern})", _TOKEN.flags)


@lru_cache(maxsize=1 << 15)
def written_tokens(text: str) -> tuple[tuple[str, bool], ...]:
    """Each token as it is written, and whether a space comes before it."""
    text = unicodedata.normalize("NFC", text)
    return tuple([_spaced(*found) for found in _SPACED_TOKEN.findall(text)])


@lru_cache(maxsize=1 << 16)
def _spaced(space: str, token: str) -> tuple[str, bool]:
    return token, bool(space)


@lru_cache(maxsize=1 << 16)
def plain(token: str) -> str:
    """Without what is only habit: capitals, width and the shape of the apostrophe."""
    return unicodedata.normalize("NFKC", token).lower().replace("’", "'").replace(" ", "") or token


@lru_cache(maxsize=1 << 16)
def tokenise(text: str) -> Tokens:
    return tuple(map(plain, _TOKEN.findall(unicodedata.normalize("NFC", text))))


@lru_cache(maxsize=1 << 16)
def romanised(token: str) -> str:
    return "".join(word_keys(token))


@lru_cache(maxsize=1 << 13)
def is_unspaced(character: str) -> bool:
    """Whether its script is written without spaces."""
    return regex.match(f"{_UNSPACED}|{_KATAKANA}", character) is not None


def is_draftable(text: str) -> bool:
    return 0 < len(tokenise(text)) <= MAX_TOKENS
