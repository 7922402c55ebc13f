"""The form in which text is stored: as the user wrote it, in NFC, with white space collapsed."""

import re
import unicodedata

from termloom.formats.errors import FormatError

MAX_TERM_LENGTH = 500

# Pasting leaves these around a term. Inside one they can mark word breaks, as in Thai, and so stay.
_ZERO_WIDTH_SPACES = "\u200b\u2060\ufeff"
# Editors put these around right-to-left text. They steer its display, and are no part of its spelling.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def clean(text: str) -> str:
    """Compose accents, drop direction marks, and collapse and trim white space of every kind."""
    if text.isascii():
        return " ".join(text.split())
    words = _DIRECTION_MARKS.sub("", text).split()
    return unicodedata.normalize("NFC", " ".join(words).strip(" " + _ZERO_WIDTH_SPACES))


def clean_term(text: str) -> str:
    """Clean a term, and refuse what cannot be one. Blank text gives the empty string."""
    term = clean_prose(text)
    if len(term) > MAX_TERM_LENGTH:
        raise FormatError(
            f"{excerpt(term)} has {len(term):,} characters, and a term may have {MAX_TERM_LENGTH}. "
            "Shorten it."
        )
    return term


def clean_prose(text: str) -> str:
    """Clean text of any length, and refuse characters that databases and XML cannot hold."""
    cleaned = clean(text)
    if control := control_character(cleaned):
        raise FormatError(f"{excerpt(cleaned)} holds the control character U+{ord(control):04X}. Remove it.")
    return cleaned


def control_character(cleaned: str) -> str | None:
    found = None if cleaned.isprintable() else _CONTROL_CHARACTER.search(cleaned)
    return found[0] if found else None


def shortened(text: str, length: int = 140) -> str:
    """The start of a text, safe to show."""
    start = _CONTROL_CHARACTER.sub("\ufffd", clean(text[:length]))
    return f"{start}…" if len(text) > length else start


def excerpt(text: str, length: int = 40) -> str:
    """Quote the start of a text for a message."""
    return f"“{shortened(text, length)}”"
