"""The dictionary as a table with one row per pair, which TSV, CSV and XLSX share."""

from collections.abc import Iterable, Iterator, Sequence

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, Record, status_at

Rows = Iterable[Sequence[str]]

HEADER = "source", "target", "id", "status", "source_synonyms", "definition"


def fit(record: Record, omissions: Omissions) -> Record:
    omissions.add("Target definitions", len(record.target_definitions))
    return record


def rows(dictionary: Dictionary) -> Iterator[Sequence[str]]:
    for record in dictionary.records:
        synonyms = synonyms_cell(record.synonyms)
        for place, target in enumerate(record.targets):
            status = "untranslated" if record.kept else status_at(place)
            yield record.source, target, record.id or "", status, synonyms, record.definition or ""


def synonyms_cell(synonyms: Sequence[str]) -> str:
    return "|".join(synonym.replace("\\", "\\\\").replace("|", "\\|") for synonym in synonyms)
