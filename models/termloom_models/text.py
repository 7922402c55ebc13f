"""Terms as text: the folded search key, and the words and pieces that the views compare."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii

# Only in these scripts are marks mere accents or optional vowel points. Elsewhere they make another letter.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}])\p{Mn}+")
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


def fold(text: str) -> str:
    """A key that ignores case, accents, width and spacing: "Œdème" and "oedeme" share one."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        text = _ACCENTS.sub("", _INVISIBLE.sub("", text)).translate(_UNDECOMPOSED)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.lower().split())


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


def words(term: str) -> list[Word]:
    """The words of a term: at least one, even if it is empty."""
    found = [Word(_key(match[0]), *match.span()) for match in _WORD.finditer(term[:MAX_CHARACTERS])]
    return found or [Word("-", 0, len(term))]


def word_keys(term: str) -> list[str]:
    """The keys of `words(term)`, made faster."""
    return [_key(word) for word in _WORD.findall(term[:MAX_CHARACTERS])] or ["-"]


@lru_cache(maxsize=1 << 17)
def ngrams(key: str, size: int) -> tuple[str, ...]:
    """The character n-grams of a word, with its edges marked. A short word or a number stays whole."""
    marked = f"<{key}>"
    if len(marked) <= size or key.isdigit() or not key.isascii():
        return (marked,)
    return tuple(marked[start : start + size] for start in range(len(marked) - size + 1))


def pieces(keys: list[str], sizes: tuple[int, ...]) -> list[tuple[str, ...]]:
    """For each word of a term, its n-grams; for a Han character, itself and its pair with the next."""
    result = []
    for key, following in zip(keys, [*keys[1:], ""], strict=True):
        if is_han(key):
            result.append((key, key + following) if is_han(following) else (key,))
        else:
            result.append(sum((ngrams(key, size) for size in sizes), ()))
    return result


def consonants(spelling: str) -> str:
    """The rough sound of a romanised text. Loanwords keep it: "nebulizer" and "neburaiza" share "nprs"."""
    return spelling.replace("ph", "f").replace("x", "ks").translate(_SOUND_ALIKE)
