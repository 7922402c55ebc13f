"""Write a dictionary, one module per format; see docs/exports.md.

A format has two steps. `fit` takes from a record what the format cannot hold, and counts it. `write` turns
the fitted records into bytes. So what an export would leave out is known without writing it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Literal

from termloom.formats.omissions import Omission, Omissions
from termloom.formats.writers import (
    babelon,
    babelon_synonyms,
    deepl,
    excel,
    excel_csv,
    jsonl,
    omegat,
    skos,
    table,
    tbx,
    tmx,
    tsv,
    xlsx,
)
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget

__all__ = [
    "DICTIONARY_FORMATS",
    "FORMATS",
    "JSONL",
    "LOG_FORMATS",
    "Dictionary",
    "DictionaryFormat",
    "ExportedConcept",
    "ExportedTarget",
    "Format",
    "LogFormat",
    "Omission",
    "Omissions",
]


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

    def lists(self, record: ExportedConcept, with_open_terms: bool = False) -> bool:
        if self.open_terms == "always" or (with_open_terms and self.open_terms == "on request"):
            return True
        return any(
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
            omissions.add("Open terms with fields or links", record.has_details, self._why_no_open_terms)
            return None
        if not (fitted := fit(record, omissions)) or not others:
            return fitted
        return replace(fitted, others=[fit(each, omissions) or each for each in others])

    def file(self, dictionary: Dictionary, omissions: Omissions) -> Iterator[bytes]:
        """The omissions are complete once the file is."""
        fitted = (self.fitted(record, omissions, dictionary.with_open_terms) for record in dictionary.records)
        return self.write(replace(dictionary, records=filter(None, fitted)))

    @property
    def _why_no_open_terms(self) -> str:
        return "it holds only pairs" if self.open_terms == "never" else "open terms were not asked for"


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


_TSV = "text/tab-separated-values"
_TBX = "application/x-tbx+xml"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _table(
    about: Format, write: Callable[[Dictionary], Iterator[bytes]], fit: Fit, fit_among_languages: Fit
) -> DictionaryFormat:
    return DictionaryFormat(
        **asdict(about),
        fit=fit,
        write=write,
        fit_among_languages=fit_among_languages,
        open_terms="on request",
    )


def _termbase(about: Format, fit: Fit, write: Callable[[Dictionary], Iterator[bytes]]) -> DictionaryFormat:
    return replace(_table(about, write, fit, fit), holds_concepts=True)


_IN_EXCEL = excel.fit, excel.fit_among_languages

JSONL = _termbase(
    Format("jsonl", "JSON Lines", "programs that need whole concepts", ".jsonl", "application/x-ndjson"),
    jsonl.fit,
    jsonl.write,
)
DICTIONARY_FORMATS = (
    _table(
        Format("tsv", "TSV", "scripts and databases", ".tsv", _TSV),
        tsv.write,
        table.fit,
        table.fit_among_languages,
    ),
    _table(Format("xlsx", "XLSX", "Excel and LibreOffice", ".xlsx", _XLSX), xlsx.write, *_IN_EXCEL),
    _table(Format("csv", "CSV", "Excel, as plain text", ".csv", "text/csv"), excel_csv.write, *_IN_EXCEL),
    _termbase(
        Format("tbx", "TBX v2", "Trados, memoQ and Weblate", ".tbx", _TBX),
        tbx.fit,
        partial(tbx.write, tbx.V2),
    ),
    _termbase(
        Format("tbx3", "TBX v3", "tools that ask for ISO 30042:2019", ".v3.tbx", _TBX),
        tbx.fit,
        partial(tbx.write, tbx.V3),
    ),
    DictionaryFormat(
        "tmx",
        "TMX",
        "translation memories",
        ".tmx",
        "application/x-tmx+xml",
        tmx.fit,
        tmx.write,
        holds_near_matches=False,
    ),
    DictionaryFormat(
        "omegat",
        "OmegaT glossary",
        "OmegaT",
        ".omegat.txt",
        "text/plain",
        omegat.fit,
        omegat.write,
        holds_near_matches=False,
    ),
    DictionaryFormat(
        "deepl",
        "DeepL glossary",
        "DeepL",
        ".deepl.tsv",
        _TSV,
        deepl.fit,
        deepl.write,
        holds_near_matches=False,
    ),
    DictionaryFormat(
        "babelon",
        "Babelon",
        "HPO and other OBO ontologies",
        ".babelon.tsv",
        _TSV,
        babelon.fit,
        babelon.write,
        open_terms="always",
    ),
    DictionaryFormat(
        "babelon-synonyms",
        "Synonym template",
        "ROBOT, beside Babelon",
        ".synonyms.tsv",
        _TSV,
        babelon_synonyms.fit,
        babelon_synonyms.write,
        holds_near_matches=False,
    ),
    _termbase(Format("skos", "SKOS", "Skosmos and VocBench", ".ttl", "text/turtle"), skos.fit, skos.write),
    JSONL,
)
LOG_FORMATS = (
    LogFormat(
        "decisions", "Decision log as TSV", "scripts and databases", ".decisions.tsv", _TSV, tsv.write_table
    ),
    LogFormat(
        "decisions-csv", "Decision log as CSV", "Excel", ".decisions.csv", "text/csv", excel_csv.write_table
    ),
)
FORMATS: dict[str, DictionaryFormat | LogFormat] = {
    each.name: each for each in DICTIONARY_FORMATS + LOG_FORMATS
}
