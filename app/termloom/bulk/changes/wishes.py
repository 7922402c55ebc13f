"""What a person wants to change in one concept, whichever way they have said it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from termloom.store import About

Values = tuple[str, ...]


class Aspect(StrEnum):
    # The preferred one first.
    TRANSLATIONS = "translations"
    # The same translations in the same order, spelt otherwise.
    SPELLINGS = "spellings"
    TERM = "term"
    DEFINITION = "definition"
    FIELD = "field"
    REOPEN = "reopen"
    RETIRE = "retire"
    RESTORE = "restore"

    @property
    def is_an_answer(self) -> bool:
        """It bears on the pairs, so the review rules hold for it."""
        return self in (Aspect.TRANSLATIONS, Aspect.SPELLINGS, Aspect.REOPEN)


class Alteration(NamedTuple):
    aspect: Aspect
    before: Values = ()
    after: Values = ()
    # Which field it is: see `details.values.Detail`.
    name: str = ""
    about: About = About.CONCEPT
    term: str = ""

    @classmethod
    def stored(cls, values: Sequence[Any]) -> "Alteration":
        aspect, before, after, name, about, term = values
        return cls(Aspect(aspect), tuple(before), tuple(after), name, About(about), term)


@dataclass(frozen=True)
class Wish:
    concept_id: int | None
    label: str
    alterations: Sequence[Alteration]
    # The project's revision when the person saw the concept.
    seen: int
    # Of the snapshot that the alterations start from.
    digest: str = ""
    # In a spreadsheet.
    line: int | None = None
    # Why it cannot be met, if that is known already; or else something to know about it.
    problem: str = ""
    remark: str = ""
