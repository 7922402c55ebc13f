"""What every reader gives back, whatever the format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from termloom.formats.options import Delimiter

Status = Literal["preferred", "admitted", "deprecated"]
# The words with which files mark a term as deprecated, without their spaces.
BANS = (
    "deprecated",
    "superseded",
    "forbidden",
    "obsolete",
    "rejected",
    "prohibited",
    "notrecommended",
    "donotuse",
)

PREVIEW_ROWS = 8

_STATUS_ORDER: tuple[Status, ...] = ("preferred", "admitted", "deprecated")


@dataclass(frozen=True, slots=True)
class EntryTerm:
    """One way to name a concept. The language is spelt as in `ReadOptions.languages`."""

    language: str
    text: str
    status: Status = "preferred"
    # The file offers it as a translation, but marks it as unconfirmed.
    draft: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """One concept of a file. It may have no terms, so that an import can report it as skipped."""

    location: str
    id: str | None = None
    terms: list[EntryTerm] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)

    def terms_in(self, language: str) -> list[EntryTerm]:
        """The terms of one language, preferred first."""
        terms = [term for term in self.terms if term.language == language]
        if len(terms) > 1:
            terms.sort(key=lambda term: _STATUS_ORDER.index(term.status))
        return terms


@dataclass(frozen=True)
class Layout:
    """How a file was understood, for a person to check before it is imported."""

    format: str
    column_names: list[str]
    rows: list[list[str]]
    languages: list[str]
    warnings: list[str]
    # The choices that only some formats have.
    encoding: str | None = None
    delimiter: Delimiter | None = None
    header: bool | None = None
    roles: list[str] = field(default_factory=list)
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)


class Reading(Protocol):
    """An opened file. It has a layout even if its terms cannot be read, so that a person can correct it."""

    @property
    def layout(self) -> Layout: ...

    def entries(self) -> Iterator[Entry]:
        """Stream the entries from the start. Raises `FormatError` at a bad one, or if there are no terms."""
        ...
