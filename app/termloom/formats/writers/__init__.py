"""Write a dictionary, one module per format; see docs/exports.md.

A format has two steps. `fit` takes from a record what the format cannot hold, and counts it. `write` turns
the fitted records into bytes. So what an export would leave out is known without writing it.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial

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
from termloom.formats.writers.fitting import fit_termbase
from termloom.formats.writers.format import DictionaryFormat, Fit, Format, LogFormat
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


_TSV = "text/tab-separated-values"
_TBX = "application/x-tbx+xml"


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
    fit_termbase,
    jsonl.write,
)
DICTIONARY_FORMATS = (
    _table(
        Format("tsv", "TSV", "scripts and databases", ".tsv", _TSV),
        tsv.write,
        table.fit,
        table.fit_among_languages,
    ),
    _table(Format("xlsx", "XLSX", "Excel and LibreOffice", ".xlsx", xlsx.MEDIA_TYPE), xlsx.write, *_IN_EXCEL),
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
    _termbase(
        Format("skos", "SKOS", "Skosmos and VocBench", ".ttl", "text/turtle"), fit_termbase, skos.write
    ),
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
