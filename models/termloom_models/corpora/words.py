"""Cut text of any script into tokens, and reduce each to its lemma."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex
import simplemma
import stop_words
import stopwordsiso
from icu4py.breakers import WordBreaker
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

LINE_BREAK = "\n"
HYPHENS = "-‐‑"
# A shorter list is a stub, and would empty the intersection.
MIN_STOP_LIST = 100
MAX_ABBREVIATION = 4
# There a capital makes another word: "Haut" is skin, and "haut" is "hits".
CAPITALISE_NOUNS = ("de", "lb")
# The libraries file some languages under another code.
_LEMMATISED_AS = {"no": "nb", "fil": "tl"} | dict.fromkeys(("hr", "sr", "bs", "cnr", "sh"), "hbs")
_STOP_WORDS_AS = {"nn": "no", "fil": "tl", "bs": "hr"}

is_unspaced = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]").search
has_letter = regex.compile(r"\p{L}").search
ends_sentence = regex.compile(r"[\n\p{Sentence_Terminal}]").search
# Japanese writes its particles and endings in hiragana, and no list has them all.
is_particle = regex.compile(r"\p{Hiragana}{1,2}").fullmatch
# ICU keeps "l'énergie" and "patient's" whole.
_AFTER_APOSTROPHE = regex.compile(r"(?<=['’])(?=\p{L})")
_CONTROL = regex.compile(r"[\p{Cc}--\s]|\u00ad|\ufeff", regex.VERSION1)


def tokens(text: str, language: str) -> Iterator[str]:
    """Words and signs as written, each with the space or hyphen before it, so that they join to the text."""
    joint = ""
    for segment in WordBreaker(unicodedata.normalize("NFC", _CONTROL.sub("", text)), language):
        if segment.isspace():
            if LINE_BREAK in segment:
                yield LINE_BREAK
            joint = joint.rstrip() + " "
        elif segment in HYPHENS and not joint:
            joint = segment
        elif "'" in segment or "’" in segment:
            first, *rest = _AFTER_APOSTROPHE.split(segment)
            yield from (joint + first, *rest)
            joint = ""
        else:
            yield joint + segment
            joint = ""


def bare(token: str) -> str:
    return token.lstrip(" " + HYPHENS) or token


def lemma(token: str, language: str) -> str:
    """In lower case. A language without a lemmatiser keeps its inflections."""
    word = unicodedata.normalize("NFKC", bare(token))
    word = word.rstrip("'’") or word
    base = _lemmatiser_of(language)
    if not base or len(word) < 2 or not has_letter(word) or is_abbreviation(word):
        return word.lower()
    is_noun = base in CAPITALISE_NOUNS and word[0].isupper()
    return simplemma.lemmatize(word.capitalize() if is_noun else word.lower(), base).lower()


def is_known(word: str, language: str) -> bool:
    """Whether the lemmatiser lists the word. It can only guess the lemma of any other."""
    base = _lemmatiser_of(language)
    return bool(base and has_letter(word) and simplemma.is_known(word, base))


def has_lemmatiser(language: str) -> bool:
    return _lemmatiser_of(language) is not None


def _lemmatiser_of(language: str) -> str | None:
    base = language.partition("-")[0]
    base = _LEMMATISED_AS.get(base, base)
    return base if base in SUPPORTED_LANGUAGES else None


def is_abbreviation(word: str) -> bool:
    """Longer words in capitals are mostly headings."""
    return 1 < len(word) <= MAX_ABBREVIATION and word.isupper()


def lemmas(term: str, language: str) -> list[str]:
    return [lemma(token, language) for token in tokens(term, language)]


@lru_cache
def listed_stop_words(language: str) -> frozenset[str]:
    """What all the lists for a language agree on. Each alone holds content words, such as "high"."""
    lists = _stop_lists(language)
    full = [words for words in lists if len(words) >= MIN_STOP_LIST]
    return frozenset.intersection(*full) if full else frozenset().union(*lists)


def everyday_words(language: str) -> frozenset[str]:
    """What any list for a language holds."""
    return frozenset().union(*_stop_lists(language))


def _stop_lists(language: str) -> list[frozenset[str]]:
    base = language.partition("-")[0]
    base = _STOP_WORDS_AS.get(base, base)
    lists = [stopwordsiso.stopwords(base), stop_words.safe_get_stop_words(base)]
    if base == "en":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        lists.append(ENGLISH_STOP_WORDS)
    return [frozenset(words) for words in lists]
