"""Write a dictionary, one module per format; see docs/exports.md.

A format has two steps. `fit` takes from a record what the format cannot hold, and counts it. `write` turns
the fitted records into bytes. So what an export would leave out is known without writing it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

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
    tsv,
    xlsx,
)
from termloom.formats.writers.omissions import Omission, Omissions
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget

__all__ = [
    "DICTIONARY_FORMATS",
    "FORMATS",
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


@dataclass(frozen=True)
class DictionaryFormat(Format):
    fit: Callable[[ExportedConcept, Omissions], ExportedConcept | None]
    write: Callable[[Dictionary], Iterator[bytes]]
    lists_open_terms: bool = False
    holds_near_matches: bool = True

    def fitted(self, record: ExportedConcept, omissions: Omissions) -> ExportedConcept | None:
        if record.near_matches and self.holds_near_matches:
            defined = sum(bool(each.definition) for each in record.near_matches)
            omissions.add("Target definitions", defined, "a near match is written without its own")
        elif record.near_matches:
            omissions.add("Near matches", len(record.near_matches), "they would pass for exact translations")
            record = replace(record, near_matches=[])
        is_listed = record.translations or record.near_matches or self.lists_open_terms
        return self.fit(record, omissions) if is_listed else None

    def file(self, dictionary: Dictionary, omissions: Omissions) -> Iterator[bytes]:
        """The omissions are complete once the file is."""
        fitted = (self.fitted(record, omissions) for record in dictionary.records)
        return self.write(replace(dictionary, records=filter(None, fitted)))


@dataclass(frozen=True)
class LogFormat(Format):
    write: Callable[[Sequence[str], table.Rows], Iterator[bytes]]


_TSV = "text/tab-separated-values"
_TBX = "application/x-tbx+xml"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

DICTIONARY_FORMATS = (
    DictionaryFormat("tsv", "TSV", "scripts and databases", ".tsv", _TSV, table.fit, tsv.write),
    DictionaryFormat("xlsx", "XLSX", "Excel and LibreOffice", ".xlsx", _XLSX, excel.fit, xlsx.write),
    DictionaryFormat("csv", "CSV", "Excel, as plain text", ".csv", "text/csv", excel.fit, excel_csv.write),
    DictionaryFormat(
        "tbx", "TBX v2", "Trados, memoQ and Weblate", ".tbx", _TBX, tbx.fit, partial(tbx.write, tbx.V2)
    ),
    DictionaryFormat(
        "tbx3",
        "TBX v3",
        "tools that ask for ISO 30042:2019",
        ".v3.tbx",
        _TBX,
        tbx.fit,
        partial(tbx.write, tbx.V3),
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
        lists_open_terms=True,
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
    DictionaryFormat("skos", "SKOS", "Skosmos and VocBench", ".ttl", "text/turtle", skos.fit, skos.write),
    DictionaryFormat(
        "jsonl",
        "JSON Lines",
        "programs that need whole concepts",
        ".jsonl",
        "application/x-ndjson",
        jsonl.fit,
        jsonl.write,
    ),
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
