"""Babelon, the table in which OBO ontologies keep their translations. It lists open terms too."""

from collections.abc import Iterator

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import BULK_NOTE, Dictionary, ExportedConcept, ExportedTarget

HEADER = (
    "subject_id",
    "source_language",
    "translation_language",
    "predicate_id",
    "source_value",
    "translation_status",
    "translation_value",
    "translation_precision",
    "comment",
)
LABEL, DEFINITION = "rdfs:label", "IAO:0000115"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add("Further translations", len(record.translations[1:]), "they go in the synonym template")
    spare = record.near_matches if record.translations else record.near_matches[1:]
    omissions.add("Near matches", len(spare), "a concept has one label")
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
        label = next(iter(record.translations + record.near_matches), None)
        yield line(*subject, LABEL, record.source, *_translated_as(label))
        if record.definition:
            yield line(*subject, DEFINITION, record.definition, *_translated_as(_target_definition(record)))


def _target_definition(record: ExportedConcept) -> ExportedTarget | None:
    defined = (each for each in record.translations if each.definition)
    return next((ExportedTarget(each.definition or "", in_bulk=each.in_bulk) for each in defined), None)


def _translated_as(translation: ExportedTarget | None) -> tuple[str, str, str, str]:
    if translation is None:
        return "NOT_TRANSLATED", "", "", ""
    precision = (translation.relation or "exact").upper()
    return "OFFICIAL", translation.text, precision, BULK_NOTE if translation.in_bulk else ""


def line(*cells: str) -> bytes:
    """Published tables leave quotation marks bare, so quote only a cell that would be misread without."""
    quoted = ('"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell for cell in cells)
    return ("\t".join(quoted) + "\n").encode()
