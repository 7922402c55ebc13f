"""Parts: the words of a term, with the Greek and Latin prefixes that have an opposite set apart.

These prefixes, and the Latin names of the two signs, are the only words that are built in.
Medicine has carried them into most languages.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from termloom_models.contradictions.contradiction import Span
from termloom_models.text.terms import is_han, words

NEGATION = "non"
STEM_LENGTH = 5
MIN_ROOT = 4

# Each row holds prefixes that exclude each other, with their spellings after `simplified`.
_OPPOSITES = [
    {"hyper": "g?iper", "hypo": "g?ipo", "normo": "normo"},
    {"micro": "micro", "macro": "macro|megalo|mega"},
    {"brady": "[bv]radi", "tachy": "taci|taqui"},
    {"brachy": "[bv]raci|braqui", "dolicho": "dolico"},
    {"homo": "g?omo", "hetero": "g?etero"},
    {"intra": "intra", "extra": "extra|ecstra|estra", "inter": "inter"},
    {"endo": "endo", "exo": "exo|ecso|eczo|ecto", "epi": "epi", "peri": "peri"},
    {"pre": "pre|prae?|ante", "post": "post?", "peri": "peri"},
    {"supra": "supra|sopra", "infra": "infra|sub"},
    {"uni": "uni|mono", "bi": "bi|di", "tri": "tri", "tetra": "tetra|quadri", "poly": "poli|multi"},
    {"poly": "poli|multi", "oligo": "oligo"},
    {"ab": "ab", "ad": "ad"},
    {"antero": "antero", "postero": "postero|retro"},
    {"dextro": "dextro|destro|decstro", "levo": "la?evo|sinistro"},
    {"hemi": "g?emi", "para": "para", "tetra": "tetra|quadri"},
    {"cis": "cis", "trans": "trans"},
    {"+": "po[sz]iti[vf].*", "−": "negati[vf].*"},
]
# These hardly ever start a word by chance, so they count as words of their own.
SET_APART = ("+", "−", "hyper", "hypo", "micro", "macro", "brady", "tachy", "homo", "hetero", NEGATION)
_SPELLINGS = {name: spelling for row in _OPPOSITES for name, spelling in row.items()} | {NEGATION: "non"}
_PREFIXES = {name: re.compile(spelling) for name, spelling in _SPELLINGS.items()}
_NEGATING_PREFIX = re.compile("non|anti|dis|des|un|in|im|ir|il|an|ne|a")
# Compounds have these inside a word too, as in "Nierenhypoplasie".
_INNER_PREFIX = re.compile("(?<=...)(?:h[yi]per|h[yi]po|m[ia][ck]ro|brady|tachy)")
_LATIN = str.maketrans("yk", "ic", "h")

OPPOSITE_PREFIXES = {
    name: frozenset(other for row in _OPPOSITES if name in row for other in row) - {name}
    for name in _SPELLINGS
}


class Part(NamedTuple):
    """Attributes:
    key: What its inflected forms share. A prefix's key is its English spelling, in any language.
    spelling: All of it, in a form in which cognates look alike.
    span: The word that it is, or is part of.
    """

    key: str
    spelling: str
    span: Span


@lru_cache(maxsize=1 << 14)
def parts(term: str) -> list[Part]:
    return [Part(*each, (word.start, word.end)) for word in words(term) for each in parts_of_word(word.key)]


@lru_cache(maxsize=1 << 16)
def parts_of_word(word: str) -> tuple[tuple[str, str], ...]:
    """The key and the spelling of each part. Punctuation has none."""
    if is_han(word) or word.isdigit() or word in ("+", "−"):
        return ((word, word),)
    if not word.isalnum():
        return ()
    spelling = simplified(word)
    for name in SET_APART:
        if found := _PREFIXES[name].match(spelling):
            root = spelling[found.end() :]
            if not root or len(root) >= MIN_ROOT:
                return ((name, name), (stem(root), root))[: 1 + bool(root)]
    return ((stem(spelling), spelling),)


def stem(spelling: str) -> str:
    return (spelling[:3] + spelling[3:].rstrip("aeiou"))[:STEM_LENGTH]


@lru_cache(maxsize=1 << 16)
def prefixed(word: str) -> tuple[tuple[str, str], ...]:
    """The ways to read a word as a prefix that has an opposite, and a root."""
    starts = [0, *(inner.start() for inner in _INNER_PREFIX.finditer(word))]
    return tuple(
        (name, spelling[found.end() :])
        for spelling in (simplified(word[start:]) for start in starts)
        for name, prefix in _PREFIXES.items()
        if (found := prefix.match(spelling))
    )


def negated_roots(spelling: str) -> list[str]:
    """What is left of a word without a prefix that may negate it: "tipical" of "atipical"."""
    sizes = (size for size in range(1, 5) if _NEGATING_PREFIX.fullmatch(spelling[:size]))
    return [spelling[size:] for size in sizes if len(spelling) - size > MIN_ROOT]


def simplified(word: str) -> str:
    return word.replace("ph", "f").translate(_LATIN) or word
