"""The dictionary as a table with one row per pair, which TSV, CSV and XLSX share."""

from collections.abc import Iterable, Iterator, Sequence

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, ExportedConcept, status_at

Rows = Iterable[Sequence[str]]

HEADER = "source", "target", "id", "status", "source_synonyms", "definition", "accepted_in_bulk"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add("Target definitions", len(record.target_definitions))
    return record


def rows(dictionary: Dictionary) -> Iterator[Sequence[str]]:
    for record in dictionary.records:
        about_source = synonyms_cell(record.synonyms), record.definition or ""
        for place, each in enumerate(record.translations + record.near_matches):
            status = each.relation or ("untranslated" if record.kept else status_at(place))
            yield record.source, each.text, record.id or "", status, *about_source, flag_cell(each.in_bulk)


def flag_cell(flag: bool) -> str:
    return "yes" if flag else ""


def synonyms_cell(synonyms: Sequence[str]) -> str:
    return "|".join(synonym.replace("\\", "\\\\").replace("|", "\\|") for synonym in synonyms)
