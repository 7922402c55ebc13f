"""Find terms in a text whose words may be inflected, in any script.

Each word has a rough key that its forms share, so that terms can be kept in an index. A term that the index
gives is then compared with the text word by word, and more strictly.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, KeysView, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer
from rapidfuzz.distance import Prefix

from termloom_models.corpora import words
from termloom_models.text import fold

# A key is made of so many of a term's first words. The text is cut into runs of up to this length.
KEY_WORDS = 4
# Forms of an unknown word may differ in so many last letters.
MAX_ENDING = 3

# Where words are not set apart, or particles are joined to them, each character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(
    rf"""(?=[{_UNSPACED}])(?=\p{{L}})\X | [\p{{Katakana}}ー゙゚ｰﾞﾟ]+ | \d+(?:[.,]\d+)*
    | [[\p{{L}}\p{{M}}\p{{N}}\u00ad\u200c\u200d]--[\d{_UNSPACED}\p{{Katakana}}]]+
    | \n[^\S\n]*\n | [^\s\-‐‑'’・\p{{Cf}}]""",
    regex.VERBOSE | regex.VERSION1,
)
_INVISIBLE = regex.compile(r"\p{Cf}")
_is_hangul = regex.compile(r"\p{Hangul}").match


class WordForm(NamedTuple):
    """A word as it is written, with what it may be a form of."""

    written: str
    plain: str
    lemma: str
    is_known: bool
    stem: str


class Phrase:
    def __init__(self, term: str, language: str) -> None:
        self.forms = [_form(word, language) for word in _WORD.findall(term)]
        self.key = " ".join(form.stem for form in self.forms[:KEY_WORDS])


class InflectedText:
    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        found = list(_WORD.finditer(text))
        self.spans = [word.span() for word in found]
        self.forms = [_form(word[0], language) for word in found]
        self._starts: dict[str, list[int]] = defaultdict(list)
        stems = [form.stem for form in self.forms]
        for start in range(len(stems)):
            for end in range(start + 1, min(start + KEY_WORDS, len(stems)) + 1):
                self._starts[" ".join(stems[start:end])].append(start)

    def keys(self) -> KeysView[str]:
        """A term can be in the text only if its key is among these."""
        return self._starts.keys()

    def spans_of(self, phrase: Phrase) -> Iterator[tuple[int, int]]:
        size = len(phrase.forms)
        for start in self._starts.get(phrase.key, ()):
            readings = self._readings(self.forms[start : start + size])
            if any(_are_alike(phrase.forms, forms) for forms in readings) and self._opens_a_word(start):
                yield self.spans[start][0], self.spans[start + size - 1][1]

    def _readings(self, forms: list[WordForm]) -> Iterator[list[WordForm]]:
        """Several words in capitals may be a heading, in which a short word is no abbreviation."""
        yield forms
        if len(forms) > 1 and all(form.written == form.written.upper() for form in forms):
            yield [_form(form.plain, self.language) for form in forms]

    def _opens_a_word(self, place: int) -> bool:
        """Korean has spaces before its words, though not before their particles."""
        start = self.spans[place][0]
        return not (start and _is_hangul(self.text, start) and _is_hangul(self.text, start - 1))


def _are_alike(term: Sequence[WordForm], text: Sequence[WordForm]) -> bool:
    return len(term) == len(text) and all(map(_is_form_of, term, text))


def _is_form_of(term: WordForm, text: WordForm) -> bool:
    # "AIDS" is not "aids", and "hepatitis A" is not "hepatitis a".
    if _is_code(term.written):
        return text.written in (term.written, f"{term.written}s")
    if term.plain == text.plain:
        return True
    # Nor is "AIDS" a form of "aid".
    if _is_code(text.written):
        return False
    if term.lemma == text.lemma:
        return True
    # A stemmer also joins "general" and "generation", so it has a say only where the lemmatiser has none.
    ending = Prefix.distance(term.plain, text.plain)
    return not (term.is_known and text.is_known) and term.stem == text.stem and ending <= MAX_ENDING


def _is_code(word: str) -> bool:
    return word.isupper() and len(word) <= words.MAX_ABBREVIATION


@lru_cache(maxsize=1 << 16)
def _form(word: str, language: str) -> WordForm:
    written = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)) or word
    if _is_code(code := written.removesuffix("s")) and len(code) > 1:
        return WordForm(
            written, written.casefold(), code.casefold(), True, _form(code.lower(), language).stem
        )
    lemma = words.lemma(written, language)
    stemmer = _stemmer(language)
    stem = fold(stemmer.stemWord(lemma) if stemmer else lemma) or "¶"
    return WordForm(written, written.casefold(), lemma, words.is_known(written, language), stem)


@lru_cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    base = language.partition("-")[0]
    try:
        return Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(base, base), 0)
    except KeyError:
        return None
