"""Babelon TSV: the translations of an ontology, one row for each label or definition."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.language_choice import SOURCE, TARGET
from termloom.formats.options import ReadOptions
from termloom.formats.readers.program_rows import rows_from
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm, Status
from termloom.formats.text import clean, excerpt

_HEADER = r"(?=[^\r\n]*subject.id)(?=[^\r\n]*source.value)"
CONTENT = rf"(?i)(?:[^\r\n]*+[\r\n]++){{0,100}}?{_HEADER}"

_TERM_PREDICATES: dict[str, Status] = {
    "rdfs:label": "preferred",
    "skos:preflabel": "preferred",
    "oboinowl:hasexactsynonym": "admitted",
    "skos:altlabel": "admitted",
}
_DEFINITION_PREDICATES = ("iao:0000115", "skos:definition")
_REQUIRED = ("subject_id", "predicate_id", "source_value")
# R writes NA for an empty cell.
_BLANK = ("", "NA")


class BabelonRow(NamedTuple):
    """One row. The fields are named as Babelon's columns."""

    subject_id: str
    predicate_id: str
    source_language: str
    source_value: str
    translation_language: str
    translation_value: str
    translation_status: str
    translation_precision: str


def read_babelon(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("babelon", file.encoding, _entries(file))


def _entries(file: TextFile) -> Iterator[Entry]:
    """The rows of a subject can be anywhere, so even the first entry takes the whole file."""
    subjects: dict[str | int, Entry] = {}
    for line, row in _translations(file):
        key = row.subject_id or line
        if key not in subjects:
            subjects[key] = Entry(f"line {line}", row.subject_id)
        _add(subjects[key], row)
    for entry in subjects.values():
        _keep_one_preferred(entry.terms)
        yield entry


def _translations(file: TextFile) -> Iterator[tuple[int, BabelonRow]]:
    rows = rows_from(file, re.compile(f"(?i)^{_HEADER}"))
    header = next(rows, None)
    names = [re.sub("[ -]", "_", clean(cell).lower()) for cell in header.cells] if header else []
    if header is None or not set(_REQUIRED) <= set(names):
        missing = ", ".join(name for name in _REQUIRED if name not in names)
        raise FormatError(f"The header lacks {missing}, which Babelon requires. Add it, or check the format.")
    indexes = [names.index(name) if name in names else None for name in BabelonRow._fields]
    for row in rows:
        if len(row.cells) > len(names) and (surplus := clean(" ".join(row.cells[len(names) :]))):
            raise FormatError(
                f"Line {row.line} has {len(row.cells)} cells and the header {len(names)}: "
                f"{excerpt(surplus)} is left over. Remove the stray delimiter."
            )
        if row.cells != header.cells:
            yield row.line, BabelonRow(*["" if at is None else row.cell(at).strip() for at in indexes])


def _add(entry: Entry, row: BabelonRow) -> None:
    source, target = row.source_language or SOURCE, row.translation_language or TARGET
    status = re.sub("[ -]", "_", row.translation_status.upper())
    is_translated = bool(row.translation_value) and status != "NOT_TRANSLATED"
    is_confirmed = status in (*_BLANK, "OFFICIAL") and row.translation_precision.upper() in (*_BLANK, "EXACT")
    predicate = row.predicate_id.lower()
    if predicate in _DEFINITION_PREDICATES:
        entry.definitions.setdefault(source, row.source_value)
        if is_translated and is_confirmed:
            entry.definitions.setdefault(target, row.translation_value)
    elif term_status := _TERM_PREDICATES.get(predicate):
        if row.source_value:
            entry.terms.append(EntryTerm(source, row.source_value, term_status))
        if is_translated:
            entry.terms.append(EntryTerm(target, row.translation_value, term_status, draft=not is_confirmed))


def _keep_one_preferred(terms: list[EntryTerm]) -> None:
    """Of several labels in a language, the first confirmed one is preferred."""
    terms.sort(key=lambda term: (term.draft, term.status != "preferred"))
    languages = set()
    for index, term in enumerate(terms):
        if term.language in languages:
            terms[index] = replace(term, status="admitted")
        languages.add(term.language)
