"""What an export format is, and which concepts it lists."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from termloom.formats.omissions import Omissions
from termloom.formats.writers import table
from termloom.formats.writers.records import Dictionary, ExportedConcept


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    destination: str
    suffix: str
    media_type: str


Fit = Callable[[ExportedConcept, Omissions], ExportedConcept | None]


@dataclass(frozen=True)
class DictionaryFormat(Format):
    fit: Fit
    write: Callable[[Dictionary], Iterator[bytes]]
    # In a file of several target languages, if it can be one.
    fit_among_languages: Fit | None = None
    # Which concepts without a translation it lists: always all, on request all, or none.
    open_terms: Literal["always", "on request", "never"] = "never"
    holds_near_matches: bool = True
    # It has an entry for a concept, and so for one of which only a forbidden translation is known.
    holds_concepts: bool = False

    def lists_all(self, with_open_terms: bool) -> bool:
        return self.open_terms == "always" or (with_open_terms and self.open_terms == "on request")

    def lists(self, record: ExportedConcept, with_open_terms: bool = False) -> bool:
        return self.lists_all(with_open_terms) or any(
            each.translations or each.near_matches or (self.holds_concepts and each.forbidden_targets)
            for each in (record, *record.others)
        )

    def fitted(
        self, record: ExportedConcept, omissions: Omissions, with_open_terms: bool = False
    ) -> ExportedConcept | None:
        fit = self.fit_among_languages if record.others and self.fit_among_languages else self.fit
        holds_near_matches = self.holds_near_matches and (self.holds_concepts or not record.others)
        record, *others = (
            _with_near_matches(each, omissions, holds_near_matches) for each in (record, *record.others)
        )
        if not self.lists(replace(record, others=others) if others else record, with_open_terms):
            self.omit_open_terms(record.has_details, omissions)
            return None
        if not (fitted := fit(record, omissions)) or not others:
            return fitted
        return replace(fitted, others=[fit(each, omissions) or each for each in others])

    def file(self, dictionary: Dictionary, omissions: Omissions) -> Iterator[bytes]:
        """The omissions are complete once the file is."""
        fitted = (self.fitted(record, omissions, dictionary.with_open_terms) for record in dictionary.records)
        return self.write(replace(dictionary, records=filter(None, fitted)))

    def omit_open_terms(self, with_details: int, omissions: Omissions) -> None:
        reason = "it holds only pairs" if self.open_terms == "never" else "open terms were not asked for"
        omissions.add("Open terms with fields or links", with_details, reason)


def _with_near_matches(record: ExportedConcept, omissions: Omissions, are_held: bool) -> ExportedConcept:
    if record.near_matches and are_held:
        defined = sum(bool(each.definition) for each in record.near_matches)
        omissions.add("Target definitions", defined, "a near match is written without its own")
    elif record.near_matches:
        omissions.add("Near matches", len(record.near_matches), "they would pass for exact translations")
        return replace(record, near_matches=[])
    return record


@dataclass(frozen=True)
class LogFormat(Format):
    write: Callable[[Sequence[str], table.Rows], Iterator[bytes]]
