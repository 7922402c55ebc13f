"""Tell a translation from what people and spreadsheets write where there is none yet."""

import re
from collections import defaultdict

from termloom.formats.languages import base_language

# Dashes, dots, ditto marks and question marks; and a formula's error, such as #N/A or its German #NV.
_SIGNS = re.compile(
    r"[-‐‑‒–—―−－_?？¿؟.…/〃\s]+|[(\[][-–—?\s]*[)\]]"
    r"|#(N/[ADB]|NV|Н/Д|[^\W\d_]{3,}(/0)?[!?])|#[¡¿]\w+[!?]"
)
_WORDS = re.compile(
    r"(?i)[(\[<](none|empty|blank|missing|pending|translate|translation)[)\]>]|(?-i:TODO|FIXME|TBD): .*|"
    r"[(\[<]?(n\s?/\s?[ad]|n\.\s?a\.|k\.\s?a\.|н/д|todo|to-do|tbd|tbc|t\.b\.d\.?|fixme|xxx+|untranslated"
    r"|not translated|no translation|no equivalent|to (be )?translated?|translation (missing|needed|pending)"
    r"|missing translation|needs translation|n\.v\.t\.|à traduire|non traduit|noch offen"
    r"|(noch )?zu übersetzen|nicht übersetzt|(por|sin) traducir|da tradurre|a traduzir|te vertalen"
    r"|do przetłumaczenia|нет перевода|未翻訳|未翻译|待翻译)"
    r"[)\]>]?[.!?]*"
)
# These are rightly translated by such a word.
_THEIR_MEANINGS = re.compile(
    r"(?i)(not|non|no|nicht|sans|keine?) (appli|aplica|avail|dispon|zutreff|verfüg|objet|angabe|answer|data)"
    r"|to (do|translate|be \w+ed)$|still open|pending|to-?do"
)
# What programs write for an empty cell. Each is also a real term.
_EMPTY_VALUES = frozenset(("NA", "NaN", "nan", "None", "null", "NULL", "0"))
# With what people write there.
_GAPS = _EMPTY_VALUES | {"TBA", "none", "pending", "missing", "unknown", "same", "fehlt"}
# Of those, the ones that translate nothing but themselves, outside English.
_SURE_GAPS = ("NULL", "pending", "missing", "unknown")
_IS_A_WORD_IN = {
    "null": ("de", "et", "nb", "nn", "no"),
    **dict.fromkeys(("None", "none", "pending", "missing", "unknown", "same"), ("en",)),
}
_TODO_MEANS_ALL = ("es", "gl", "pt")
_MAX_LENGTH = 24


def is_sign(text: str) -> bool:
    return len(text) <= _MAX_LENGTH and not text[:2].isalnum() and bool(_SIGNS.fullmatch(text))


def is_blank_id(text: str) -> bool:
    if text[-1:].isdigit():
        return False
    return is_sign(text) or text in _EMPTY_VALUES or bool(_WORDS.fullmatch(text))


class Placeholders:
    """Show it every pair of a file with `note`, and then ask."""

    def __init__(self) -> None:
        self._unrelated_sources: dict[str, set[str]] = defaultdict(set)

    def note(self, text: str, source: str) -> None:
        if text in _GAPS and source and not _could_stand_for(text, source):
            self._unrelated_sources[text].add(source)

    def holds(self, text: str, language: str, source: str) -> bool:
        """Whether a translation of `source` is a word for "none yet". In a lexicon, the source is empty."""
        if len(text) > _MAX_LENGTH or text == source:
            return False
        if base_language(language) in _IS_A_WORD_IN.get(text, ()):
            return False
        if text in _SURE_GAPS and source:
            return text.casefold() not in source.casefold()
        if text in _GAPS:
            # One such row can be sodium or "none". Several are empty cells.
            return len(self._unrelated_sources[text]) > 1 and not _could_stand_for(text, source)
        if not _WORDS.fullmatch(text):
            return False
        if text.casefold() == "todo" and base_language(language) in _TODO_MEANS_ALL:
            return text.isupper() and not source.isupper()
        return not (_WORDS.fullmatch(source) or _THEIR_MEANINGS.match(source))


def _could_stand_for(text: str, source: str) -> bool:
    if text in ("NA", "NaN"):
        return bool(re.match(r"(?i)n\w*[\s-]a|n(or)?a|norepi|sodium", source))
    return source.casefold() == text.casefold()
