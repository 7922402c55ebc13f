"""What every reader gives back, whatever the format."""

import re
from dataclasses import dataclass, field
from typing import Literal

from termloom.formats.fields import Fields
from termloom.formats.options import Delimiter

Status = Literal["preferred", "admitted", "deprecated"]
OddKind = Literal["skipped", "placeholder", "merged", "forbidden", "draft", "adjusted"]

PREVIEW_ROWS = 8
# What our exports call a concept where a format demands a name. It means nothing outside its file.
GENERATED_ID = re.compile(r"tl-\d+")

_STATUS_ORDER: tuple[Status, ...] = ("preferred", "admitted", "deprecated")


@dataclass(frozen=True, slots=True)
class EntryTerm:
    """One way to name a concept. The language is spelt as in `ReadOptions.languages`.

    A forbidden term, on either side, has the status "deprecated".
    """

    language: str
    text: str
    status: Status = "preferred"
    # The file offers it as a translation, but marks it as unconfirmed.
    draft: bool = False
    fields: Fields = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """One concept of a file. It may have no terms, so that an import can report it as skipped."""

    location: str
    id: str | None = None
    terms: list[EntryTerm] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)
    # What was unusual about it, for the preview.
    remarks: tuple[tuple[OddKind, str], ...] = ()
    # Those of the whole concept, and by language those of all its terms in that language.
    fields: Fields = ()
    language_fields: dict[str, Fields] = field(default_factory=dict)
    # Its broader concepts, which the file need not hold: the id of each, or the term of one without an id.
    parents: tuple[str, ...] = ()
    do_not_translate: bool = False
    # What other entries of the file may call it, such as its XML id.
    key: str | None = None

    @property
    def why_skipped(self) -> str | None:
        return next((note for kind, note in self.remarks if kind == "skipped"), None)

    def terms_in(self, language: str) -> list[EntryTerm]:
        """The terms of one language, preferred first."""
        terms = [term for term in self.terms if term.language == language]
        if len(terms) > 1:
            terms.sort(key=lambda term: _STATUS_ORDER.index(term.status))
        return terms


@dataclass(frozen=True)
class OddRow:
    location: str
    text: str
    note: str


@dataclass(frozen=True)
class OddRows:
    """How many entries of the whole file are odd in one way, and the first of them."""

    kind: OddKind
    title: str
    count: int
    rows: list[OddRow]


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
    odd_rows: list[OddRows] = field(default_factory=list)
    # What the file holds and its entries do not, each as a sentence for the import's report.
    left_out: list[str] = field(default_factory=list)
    # Those sentences that are about another language, each with its tag. It is empty if none is named.
    left_out_languages: dict[str, str] = field(default_factory=dict)
