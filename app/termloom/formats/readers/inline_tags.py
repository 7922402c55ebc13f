"""The text of a segment in TMX or XLIFF, without the tags that stand for its formatting."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import regex

# What these hold is the code of the original format, such as "<b>".
_PAIRED_CODES = {"bpt", "ept", "it", "ut"}
# A line break, a tab, a picture or a variable.
_PLACEHOLDERS = {"ph", "x", "cp"}
# Tracked changes in Trados.
_DELETIONS = {"x-sdl-deleted", "x-sdl-feedback-deleted"}
# No XML can hold this character, so it can mark where a placeholder stood.
_GAP = "\0"
_SPACED_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー]]"
_GAP_BETWEEN_WORDS = regex.compile(rf"(?V1)(?<={_SPACED_LETTER}|[.,:;!?])\x00+(?={_SPACED_LETTER})")


def segment_text(element: Element | None) -> str:
    if element is None:
        return ""
    text = "".join(_pieces(element)) if len(element) else element.text or ""
    return _GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "") if _GAP in text else text


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _PLACEHOLDERS:
            yield _GAP
        elif child.tag not in _PAIRED_CODES and not _is_deleted(child):
            yield from _pieces(child)
        yield child.tail or ""


def _is_deleted(mark: Element) -> bool:
    # The second is memoQ's.
    return mark.get("mtype") in _DELETIONS or mark.get("tctype") == "del"
