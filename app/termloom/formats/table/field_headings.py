"""The headings under which our tables hold fields, such as "note (concept)" and "context (fr term)"."""

import re
from typing import Literal, NamedTuple

from termloom.formats.languages import find_language

Level = Literal["concept", "language", "term"]

_HEADING = re.compile(r"(.+) \((?:concept|([\w-]+) (language|term))\)")
_FORBIDDEN = re.compile(r"forbidden \(([\w-]+) terms\)")


class FieldHeading(NamedTuple):
    name: str
    level: Level
    # "source", "target" or a language; empty for a concept's field.
    owner: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({f'{self.owner} {self.level}'.strip()})"


def field_heading(text: str) -> FieldHeading | None:
    found = _HEADING.fullmatch(text)
    if found is None or not (found[2] in (None, "source", "target") or find_language(found[2])):
        return None
    level: Level = "concept" if found[2] is None else "term" if found[3] == "term" else "language"
    return FieldHeading(found[1], level, found[2] or "")


def forbidden_heading(owner: str) -> str:
    return f"forbidden ({owner} terms)"


def forbidden_owner(text: str) -> str | None:
    """The side or language of a column that is headed by `forbidden_heading`."""
    found = _FORBIDDEN.fullmatch(text)
    return found and (found[1] if found[1] in ("source", "target") else find_language(found[1]))
