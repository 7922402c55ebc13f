"""Babelon, the table in which OBO ontologies keep their translations. It lists open terms too."""

from collections.abc import Iterator

from termloom.formats.fields import BULK_NOTE
from termloom.formats.omissions import Omissions
from termloom.formats.spool import Spool
from termloom.formats.writers.fitting import omit_details, omit_further_definitions, omit_kept_mark
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget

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
# Babelon's optional columns. A translation's fields of these names go there.
PROVENANCE = (
    "translator",
    "translator_expertise",
    "translation_date",
    "translation_confidence",
    "translation_type",
    "source",
    "source_version",
)
LABEL, DEFINITION = "rdfs:label", "IAO:0000115"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add("Further translations", len(record.translations[1:]), "they go in the synonym template")
    spare = record.near_matches if record.translations else record.near_matches[1:]
    omissions.add("Near matches", len(spare), "a concept has one label")
    omissions.add("Source synonyms", len(record.synonyms))
    if record.definition:
        omit_further_definitions(record, omissions)
    else:
        omissions.add("Target definitions", len(record.target_definitions), "each needs a source definition")
    omit_kept_mark(record, omissions)
    omit_details(record, omissions, written_fields=len(_provenance(record)))
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    records = Spool(dictionary.records, in_memory=0)
    used = {name for record in records for name in _provenance(record)}
    further = [name for name in PROVENANCE if name in used]
    yield line(*HEADER, *further)
    for record in records:
        subject, provenance = (record.id or record.key, *dictionary.languages), _provenance(record)
        label = _translated_as(next(iter(record.translations + record.near_matches), None))
        yield line(*subject, LABEL, record.source, *label, *(provenance.get(name, "") for name in further))
        if record.definition:
            definition = _translated_as(_target_definition(record))
            yield line(*subject, DEFINITION, record.definition, *definition, *[""] * len(further))


def _provenance(record: ExportedConcept) -> dict[str, str]:
    return {
        name: text for each in record.translations[:1] for name, text in each.fields if name in PROVENANCE
    }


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
