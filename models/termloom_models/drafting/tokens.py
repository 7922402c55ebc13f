"""The tokens that drafts are made of. Unlike the views' words, they keep accents, signs and script."""

import unicodedata
from functools import lru_cache
from itertools import chain, repeat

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


# Words recur far more often than terms do, so a text is cut word by word.
@lru_cache(maxsize=1 << 17)
def _written(word: str, spaced: bool) -> tuple[tuple[str, bool], ...]:
    return tuple([(token, spaced and not place) for place, token in enumerate(_TOKEN.findall(word))])


@lru_cache(maxsize=1 << 17)
def _plain_tokens(word: str) -> Tokens:
    return tuple(map(plain, _TOKEN.findall(word)))


def written_tokens(text: str) -> tuple[tuple[str, bool], ...]:
    """Each token as it is written, and whether a space comes before it."""
    words = unicodedata.normalize("NFC", text).split()
    return tuple(chain.from_iterable(map(_written, words, chain([False], repeat(True)))))


@lru_cache(maxsize=1 << 16)
def plain(token: str) -> str:
    """Without what is only habit: capitals, width and the shape of the apostrophe."""
    return unicodedata.normalize("NFKC", token).lower().replace("’", "'").replace(" ", "") or token


@lru_cache(maxsize=1 << 16)
def tokenise(text: str) -> Tokens:
    return tuple(chain.from_iterable(map(_plain_tokens, unicodedata.normalize("NFC", text).split())))


@lru_cache(maxsize=1 << 16)
def romanised(token: str) -> str:
    return "".join(word_keys(token))


@lru_cache(maxsize=1 << 13)
def is_unspaced(character: str) -> bool:
    """Whether its script is written without spaces."""
    return regex.match(f"{_UNSPACED}|{_KATAKANA}", character) is not None


def is_draftable(text: str) -> bool:
    return 0 < len(tokenise(text)) <= MAX_TOKENS
