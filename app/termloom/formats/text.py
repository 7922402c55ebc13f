"""The form in which text is stored: as the user wrote it, in NFC, with white space collapsed."""

import re
import unicodedata

from termloom.formats.errors import FormatError

MAX_TERM_LENGTH = 500

# Pasting leaves these around a term. Inside one they can mark word breaks, as in Thai, and so stay.
_ZERO_WIDTH_SPACES = "\u200b\u2060\ufeff"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def clean(text: str) -> str:
    """Compose accents, and collapse and trim white space of every kind."""
    return unicodedata.normalize("NFC", " ".join(text.split()).strip(" " + _ZERO_WIDTH_SPACES))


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
    if not cleaned.isprintable() and (control := _CONTROL_CHARACTER.search(cleaned)):
        raise FormatError(
            f"{excerpt(cleaned)} holds the control character U+{ord(control[0]):04X}. Remove it."
        )
    return cleaned


def excerpt(text: str, length: int = 40) -> str:
    """Quote the start of a text for a message."""
    start = _CONTROL_CHARACTER.sub("\ufffd", clean(text[:length]))
    return f"“{start}…”" if len(text) > length else f"“{start}”"
