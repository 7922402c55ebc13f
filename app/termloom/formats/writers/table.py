"""The dictionary as a table, which TSV, CSV and XLSX share.

With one target language there is a row for each pair. With several there is one for each concept.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from termloom.formats.field_meanings import DO_NOT_TRANSLATE, PARENT
from termloom.formats.fields import Fields
from termloom.formats.languages import language_name
from termloom.formats.omissions import Omissions
from termloom.formats.spool import Spool
from termloom.formats.table.field_headings import FieldHeading, Level, forbidden_heading
from termloom.formats.table.headings import parse_heading
from termloom.formats.writers.fitting import fit_termbase, omit_fields_of
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget, Section, status_at

Rows = Iterable[Sequence[str]]
# The cells that are not empty, by heading.
Cells = dict[str, str]

HEADER = "source", "target", "id", "status", "source_synonyms", "definition", "accepted_in_bulk"


class WrittenTable(NamedTuple):
    header: Sequence[str]
    rows: Rows


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add("Target definitions", len(record.target_definitions))
    _omit_from_every_table(record, omissions)
    return record


def fit_among_languages(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    fit_termbase(record, omissions)
    omit_fields_of(record.translations[1:], "further translations", omissions)
    omissions.add("“Accepted in bulk” marks", sum(each.in_bulk for each in record.translations))
    _omit_from_every_table(record, omissions)
    return record


def _omit_from_every_table(record: ExportedConcept, omissions: Omissions) -> None:
    omit_fields_of(record.source_terms[1:], "source synonyms", omissions)
    omit_fields_of(record.forbidden_sources + record.forbidden_targets, "forbidden terms", omissions)


def of(dictionary: Dictionary) -> WrittenTable:
    """Which further columns there are is known only at the end, so the rows wait."""
    header: Sequence[str] = HEADER
    rows = _pair_rows(dictionary)
    if dictionary.other_languages:
        header, rows = ["id", *map(_heading_for, dictionary.all_languages)], _concept_rows(dictionary)
    waiting = Spool(rows, in_memory=0)
    further = list({heading: None for _, cells in waiting for heading in cells})
    return WrittenTable(
        [*header, *further], ([*row, *(cells.get(each, "") for each in further)] for row, cells in waiting)
    )


def _pair_rows(dictionary: Dictionary) -> Iterator[tuple[Sequence[str], Cells]]:
    for record in dictionary.records:
        source, target = record.sections(("source", "target"))
        shared = _of_concept(record) | _of_language(source) | _of_language(target)
        shared |= _of_fields(source.terms[0].fields, "term", "source")
        about_source = synonyms_cell(record.synonyms), record.definition or ""
        for place, each in enumerate(record.translations + record.near_matches or [ExportedTarget("")]):
            status = each.relation or ("untranslated" if record.kept else each.text and status_at(place))
            row = record.source, each.text, record.id or "", status, *about_source, flag_cell(each.in_bulk)
            yield row, shared | _of_fields(each.fields, "term", "target")


def _concept_rows(dictionary: Dictionary) -> Iterator[tuple[Sequence[str], Cells]]:
    for record in dictionary.records:
        sections, cells = record.sections(dictionary.all_languages), _of_concept(record)
        for section in sections:
            if section.definition:
                cells[f"Definition ({_heading_for(section.language)})"] = section.definition
            cells |= _of_language(section)
            for term in section.terms[:1]:
                cells |= _of_fields(term.fields, "term", section.language)
        terms = (_parted_by_bars_only(_terms_cell(section.terms), "; ") for section in sections)
        yield [record.id or "", *terms], cells


@cache
def _heading_for(language: str) -> str:
    """Its name, if an import would know the language by that."""
    name = language_name(language)
    headings = (parse_heading(each, (language,)) for each in (name, f"Definition ({name})"))
    return name if all(each and each.is_sure and each.language == language for each in headings) else language


def _of_concept(record: ExportedConcept) -> Cells:
    cells = {}
    if record.parents:
        cells[PARENT] = _parted_by_bars_only(synonyms_cell(record.parents), ",", ";")
    if record.do_not_translate:
        cells[DO_NOT_TRANSLATE] = flag_cell(True)
    return cells | _of_fields(record.fields, "concept", "")


def _of_language(section: Section) -> Cells:
    cells = {forbidden_heading(section.language): _terms_cell(section.forbidden)} if section.forbidden else {}
    return cells | _of_fields(section.fields, "language", section.language)


def _of_fields(fields: Fields, level: Level, owner: str) -> Cells:
    texts = defaultdict(list)
    for name, text in fields:
        texts[name].append(text)
    return {str(FieldHeading(name, level, owner)): synonyms_cell(each) for name, each in texts.items()}


def _terms_cell(terms: Sequence[ExportedTarget]) -> str:
    return synonyms_cell([term.text for term in terms])


def _parted_by_bars_only(cell: str, *separators: str) -> str:
    """A reader looks for other separators only in a cell that has no bar."""
    return f"{cell}|" if "|" not in cell and any(each in cell for each in separators) else cell


def flag_cell(flag: bool) -> str:
    return "yes" if flag else ""


def synonyms_cell(synonyms: Sequence[str]) -> str:
    return "|".join(synonym.replace("\\", "\\\\").replace("|", "\\|") for synonym in synonyms)
