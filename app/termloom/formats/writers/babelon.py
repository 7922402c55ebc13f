"""Babelon, the table in which OBO ontologies keep their translations. It lists open terms too."""

from collections.abc import Iterator

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, Record

HEADER = (
    "subject_id",
    "source_language",
    "translation_language",
    "predicate_id",
    "source_value",
    "translation_status",
    "translation_value",
)
LABEL, DEFINITION = "rdfs:label", "IAO:0000115"


def fit(record: Record, omissions: Omissions) -> Record:
    omissions.add("Further translations", len(record.translations[1:]), "they go in the synonym template")
    omissions.add("Source synonyms", len(record.synonyms))
    if record.definition:
        omissions.add_further_definitions(record)
    else:
        omissions.add("Target definitions", len(record.target_definitions), "each needs a source definition")
    omissions.add_kept_mark(record)
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    yield line(*HEADER)
    for record in dictionary.records:
        subject = record.id or record.key, *dictionary.languages
        yield line(*subject, LABEL, record.source, *_translated_as(next(iter(record.targets), None)))
        if record.definition:
            yield line(*subject, DEFINITION, record.definition, *_translated_as(record.target_definition))


def _translated_as(translation: str | None) -> tuple[str, str]:
    return ("OFFICIAL", translation) if translation else ("NOT_TRANSLATED", "")


def line(*cells: str) -> bytes:
    """Published tables leave quotation marks bare, so quote only a cell that would be misread without."""
    quoted = ('"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell for cell in cells)
    return ("\t".join(quoted) + "\n").encode()
