from collections import Counter

from pydantic import BaseModel, Field

from termloom.formats import Entry

MAX_SKIPS_LISTED = 200


class Skip(BaseModel):
    location: str
    text: str
    reason: str


class Relabelling(BaseModel):
    id: str
    before: str
    after: str


class Release(BaseModel):
    """How a file differs from the stored lexicon, concept by concept, going by their ids."""

    new: int = Field(description="Those that come back from retirement too.")
    changed: int = Field(description="Their preferred term is another one.")
    removed: int
    changed_examples: list[Relabelling]
    removed_examples: list[str]


class ImportReport(BaseModel):
    """What became of a file's entries: a lexicon's concepts, a list's pairs, or a corpus's words."""

    added: int = 0
    already_there: int = 0
    updated: int = Field(0, description="Concepts that gained an id, a definition or a term.")
    drafts: int = Field(0, description="Unconfirmed pairs, added as candidates.")
    untranslated: int = Field(0, description="A seed list's entries without a translation: terms to do.")
    release: Release | None = Field(None, description="Set if it was imported as a new release.")
    skipped: int = 0
    new_terms: Counter[str] = Field(default_factory=Counter, description="By side, synonyms included.")
    skips: list[Skip] = Field([], description=f"The first {MAX_SKIPS_LISTED} skipped entries.")

    def skip(self, entry: Entry, reason: str) -> None:
        self.skipped += 1
        if len(self.skips) < MAX_SKIPS_LISTED:
            text = entry.terms[0].text if entry.terms else entry.id or ""
            self.skips.append(Skip(location=entry.location, text=text, reason=reason))
