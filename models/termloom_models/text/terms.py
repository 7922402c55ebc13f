"""Terms as text: the folded search key, and the words and pieces that the views compare."""

import unicodedata
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import regex
from anyascii import anyascii

# Only in these scripts are marks mere accents or optional vowel points. Elsewhere they make another letter.
_ACCENTS = regex.compile(r"\p{Mn}(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}].)\p{Mn}*")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]")
_UNDECOMPOSED = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ł": "l", "ı": "i", "’": "'", "‐": "-"}
)
_WORD = regex.compile(
    r"""\p{Han}\p{M}* | \d+ | [\p{Katakana}ーｰﾞﾟ]+ | \p{Hiragana}+ | \p{Latin}[\p{Latin}\p{M}]*
    | [[\p{L}\p{M}\p{N}\u200c\u200d]--[\d\p{Han}\p{Katakana}\p{Hiragana}\p{Latin}]]+ | [^\s\-‐'’・]""",
    regex.VERBOSE | regex.VERSION1,
)
_HAN = regex.compile(r"\p{Han}")
_SOUND_ALIKE = str.maketrans("bvwcqgzdlm", "ppukkkstrn", "aeiouyh ")

# Aligning two terms costs the product of their lengths, and so long a text is no term anyway.
MAX_CHARACTERS = 250
STEM_LENGTH = 6


@lru_cache(maxsize=1 << 12)
def fold(text: str) -> str:
    """A key that ignores case, accents, width and spacing: "Œdème" and "oedeme" share one."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        text = _ACCENTS.sub("", _INVISIBLE.sub("", text)).translate(_UNDECOMPOSED)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.lower().split())


def tidy(text: str) -> str:
    """As terms are stored: in NFC, with white space collapsed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


class Word(NamedTuple):
    """A word, number, sign or single Han character, and where it stands in its term.

    The key is in lower-case Latin letters, so that scripts can be compared. Han is kept, since its
    characters tell the meaning and not the sound.
    """

    key: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    folded = fold(word)
    if is_han(folded):
        return folded
    return "".join(filter(str.isalnum, anyascii(folded).lower())) or folded or word


def is_han(key: str) -> bool:
    return not key.isascii() and _HAN.match(key) is not None


@lru_cache(maxsize=1 << 10)
def words(term: str) -> tuple[Word, ...]:
    """The words of a term: at least one, even if it is empty."""
    found = [Word(_key(match[0]), *match.span()) for match in _WORD.finditer(term[:MAX_CHARACTERS])]
    return tuple(found) or (Word("-", 0, len(term)),)


def word_keys(term: str) -> list[str]:
    """The keys of `words(term)`, made faster."""
    return list(_keys(term[:MAX_CHARACTERS]))


@lru_cache(maxsize=1 << 16)
def _keys(term: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_keys_between_spaces, term.split(" ")))) or ("-",)


@lru_cache(maxsize=1 << 17)
def _keys_between_spaces(text: str) -> tuple[str, ...]:
    return tuple(map(_key, _WORD.findall(text)))


def in_context(keys: list[str]) -> list[str]:
    """The word keys of a term, each Han character with the one that follows it."""
    if all(map(str.isascii, keys)):
        return keys
    return [a + b if is_han(a) and is_han(b) else a for a, b in zip(keys, [*keys[1:], ""], strict=True)]


def ngrams(word: str, size: int) -> tuple[str, ...]:
    """The pieces of a word from `in_context`: its n-grams, or a Han character alone and with the next.

    The edges of a word are marked. A short word or a number stays whole.
    """
    if not word.isascii():
        return (word[0], word) if len(word) > 1 else (word,)
    marked = f"<{word}>"
    if len(marked) <= size or word.isdigit():
        return (marked,)
    return tuple([marked[start : start + size] for start in range(len(marked) - size + 1)])


def stem(word: str) -> tuple[str, ...]:
    """A word from `in_context` as one piece, without most of the endings that it may take."""
    return (word if word.isdigit() else word[:STEM_LENGTH],)


def consonants(spelling: str) -> str:
    """The rough sound of a romanised text. Loanwords keep it: "nebulizer" and "neburaiza" share "nprs"."""
    return spelling.replace("ph", "f").replace("x", "ks").translate(_SOUND_ALIKE)
