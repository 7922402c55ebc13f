"""How templates write numbers, times and languages."""

import json
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

import langcodes
import regex

from termloom.formats import language_name
from termloom.store import now
from termloom.web.pages.differences import differences

_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_RIGHT_TO_LEFT_LETTER = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def number(value: int) -> str:
    return f"{value:,}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def chance(probability: float) -> str:
    """A model is never certain, so rounding must not make it look so."""
    return "<1%" if probability < 0.005 else f"{min(probability, 0.99):.0%}"


def score(value: float, is_probability: bool) -> str:
    """A similarity shown as a percentage would be read as a chance of being right."""
    return chance(value) if is_probability else f"{value:.2f}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def elapsed(start: datetime) -> str:
    minutes, seconds = divmod(int((now() - start).total_seconds()), 60)
    return f"{minutes}:{seconds:02} so far"


def ago(moment: datetime) -> str:
    minutes = int((now() - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 24 * 60 else f"{moment.day} {moment:%b %Y}"


def as_json(value: object) -> str:
    """For an attribute. Jinja's own filter sorts the keys, and leaves quotes for the page to stumble over."""
    return json.dumps(value, ensure_ascii=False)


def direction(text: str, *languages: str) -> str:
    """The `dir` of a text in one of these languages, or of an empty field for one.

    "auto" goes by the first letter, and so scrambles an Arabic term that starts with a Latin code.
    """
    is_right_to_left = any(map(_is_written_right_to_left, languages))
    return "rtl" if is_right_to_left and (not text or _RIGHT_TO_LEFT_LETTER.search(text)) else "auto"


@cache
def _is_written_right_to_left(language: str) -> bool:
    return langcodes.get(language).maximize().script in _RIGHT_TO_LEFT_SCRIPTS


FILTERS: dict[str, Callable[..., Any]] = {
    f.__name__: f
    for f in (
        number,
        counted,
        chance,
        score,
        percent,
        duration,
        elapsed,
        ago,
        language_name,
        as_json,
        direction,
        differences,
    )
}
