"""What an import did, as it is stored and shown."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel, Field, PrivateAttr

from termloom.formats import Entry
from termloom.formats.records import OddRows

MAX_SKIPS_LISTED = 200

KeptKind = Literal["term", "pair", "definition"]
_DETAIL_TITLES = {
    "field": "fields",
    "forbidden": "forbidden terms",
    "do-not-translate": "not to be translated",
    "parent": "links to parents",
}


class Skip(BaseModel):
    location: str
    text: str
    reason: str


class Relabelling(BaseModel):
    id: str
    before: str
    after: str


class Release(BaseModel):
    """How a file differs from the stored lexicon, concept by concept."""

    by: Literal["id", "spelling"] = Field("id", description="How the file's concepts were matched.")
    new: int = Field(description="Those that come back from retirement too.")
    changed: int = Field(description="In any of the four ways that follow.")
    changed_terms: int = Field(0, description="Their preferred term is another one.")
    changed_definitions: int = 0
    changed_synonyms: int = 0
    changed_translations: int = 0
    removed: int = Field(description="The file lacks them, or marks them as obsolete.")
    retires: bool = Field(True, description="Whether the removed ones are retired.")
    changed_examples: list[Relabelling]
    removed_examples: list[str]

    @property
    def kinds_of_change(self) -> str:
        """Such as "2 in their definition, 1 in their synonyms"."""
        counts = {
            "preferred term": self.changed_terms,
            "definition": self.changed_definitions,
            "synonyms": self.changed_synonyms,
            "translations": self.changed_translations,
        }
        return ", ".join(f"{count:,} in their {kind}" for kind, count in counts.items() if count)


class Kept(BaseModel):
    """Something that a take-back left in place."""

    what: KeptKind
    count: int
    reason: str
    examples: list[str]

    def __str__(self) -> str:
        examples = ", ".join(f"“{each}”" for each in self.examples) + (
            ", …" if self.count > len(self.examples) else ""
        )
        return f"Kept {self.count:,} {self.what}{'s' if self.count > 1 else ''} {self.reason}: {examples}."


class ImportReport(BaseModel):
    """What became of a file's entries: a lexicon's concepts, a list's pairs, or a corpus's words."""

    added: int = 0
    already_there: int = 0
    updated: int = Field(0, description="Concepts that gained something, or that a release changed.")
    drafts: int = Field(0, description="Unconfirmed pairs, added as candidates.")
    untranslated: int = Field(0, description="A seed list's entries without a translation: terms to do.")
    withdrawn: int = Field(0, description="Earlier translations that it forbids or replaces.")
    release: Release | None = Field(None, description="Set if it was imported as a new release.")
    details: Counter[str] = Field(
        default_factory=Counter, description="New ones by kind: field, forbidden, do-not-translate, parent."
    )
    details_removed: int = Field(0, description="Those of earlier files that a release no longer has.")
    left_out: list[str] = Field([], description="What the file holds and the project does not keep.")
    merged: OddRows | None = Field(None, description="Rows that were joined into an earlier row's concept.")
    skipped: int = 0
    new_terms: Counter[str] = Field(default_factory=Counter, description="By side, synonyms included.")
    skips: list[Skip] = Field([], description=f"The first {MAX_SKIPS_LISTED} skipped entries.")
    kept: list[Kept] = Field([], description="Once it is taken back: what stays, and why.")
    _skipped_at: set[str] = PrivateAttr(default_factory=set)

    @property
    def details_by_title(self) -> dict[str, int]:
        return {title: self.details[kind] for kind, title in _DETAIL_TITLES.items() if self.details[kind]}

    @property
    def retired(self) -> int:
        return self.release.removed if self.release and self.release.retires else 0

    def has_skipped(self, entry: Entry) -> bool:
        return entry.location in self._skipped_at

    def skip(self, entry: Entry, reason: str) -> None:
        self.skipped += 1
        self._skipped_at.add(entry.location)
        if len(self.skips) < MAX_SKIPS_LISTED:
            text = entry.terms[0].text if entry.terms else entry.id or ""
            self.skips.append(Skip(location=entry.location, text=text, reason=entry.why_skipped or reason))
