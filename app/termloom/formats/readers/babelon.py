"""Babelon TSV: the translations of an ontology, one row for each label or definition."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import BULK_NOTE, Field, Fields
from termloom.formats.language_choice import SOURCE, TARGET
from termloom.formats.omissions import Omissions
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
_NO_FIELD = (*_BLANK, BULK_NOTE)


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
    # The other columns, such as `translator`.
    others: Fields


def read_babelon(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    left_out = Omissions()
    return RawFile("babelon", file.encoding, _entries(file, left_out), left_out=left_out)


def _entries(file: TextFile, left_out: Omissions) -> Iterator[Entry]:
    """The rows of a subject can be anywhere, so even the first entry takes the whole file."""
    subjects: dict[str | int, Entry] = {}
    for line, row in _translations(file):
        key = row.subject_id or line
        if key not in subjects:
            subjects[key] = Entry(f"line {line}", row.subject_id)
        _add(subjects[key], row, left_out)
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
    indexes = [names.index(name) if name in names else None for name in BabelonRow._fields[:-1]]
    others = [(at, name) for at, name in enumerate(header.cells) if at not in indexes]
    for row in rows:
        if len(row.cells) > len(names) and (surplus := clean(" ".join(row.cells[len(names) :]))):
            raise FormatError(
                f"Line {row.line} has {len(row.cells)} cells and the header {len(names)}: "
                f"{excerpt(surplus)} is left over. Remove the stray delimiter."
            )
        if row.cells != header.cells:
            cells = ["" if at is None else row.cell(at).strip() for at in indexes]
            fields = (Field(name, row.cell(at)) for at, name in others if row.cell(at) not in _NO_FIELD)
            yield row.line, BabelonRow._make([*cells, tuple(fields)])


def _add(entry: Entry, row: BabelonRow, left_out: Omissions) -> None:
    source, target = row.source_language or SOURCE, row.translation_language or TARGET
    status = re.sub("[ -]", "_", row.translation_status.upper())
    is_translated = bool(row.translation_value) and status != "NOT_TRANSLATED"
    is_confirmed = status in (*_BLANK, "OFFICIAL") and row.translation_precision.upper() in (*_BLANK, "EXACT")
    predicate = row.predicate_id.lower()
    if is_translated and predicate not in _TERM_PREDICATES:
        left_out.add("Translated definitions and comments", not is_confirmed, "they are not official")
        left_out.add(
            "Details of translated definitions and comments", len(row.others), "only a term keeps them"
        )
    if predicate in _DEFINITION_PREDICATES:
        entry.definitions.setdefault(source, row.source_value)
        if is_translated and is_confirmed:
            entry.definitions.setdefault(target, row.translation_value)
    elif term_status := _TERM_PREDICATES.get(predicate):
        if row.source_value:
            entry.terms.append(EntryTerm(source, row.source_value, term_status))
        if is_translated:
            entry.terms.append(
                EntryTerm(target, row.translation_value, term_status, not is_confirmed, row.others)
            )
    else:
        # Such as a comment or a broad synonym.
        texts = {source: row.source_value} | (
            {target: row.translation_value} if is_translated and is_confirmed else {}
        )
        for language, text in texts.items():
            field = Field(row.predicate_id, text)
            entry.language_fields[language] = (*entry.language_fields.get(language, ()), field)


def _keep_one_preferred(terms: list[EntryTerm]) -> None:
    """Of several labels in a language, the first confirmed one is preferred."""
    terms.sort(key=lambda term: (term.draft, term.status != "preferred"))
    languages = set()
    for index, term in enumerate(terms):
        if term.language in languages:
            terms[index] = replace(term, status="admitted")
        languages.add(term.language)
