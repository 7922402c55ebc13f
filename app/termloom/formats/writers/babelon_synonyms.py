"""The ROBOT template that goes with a Babelon table, and holds each concept's further translations."""

from collections.abc import Iterator

from termloom.formats.fields import BULK_NOTE
from termloom.formats.omissions import Omissions
from termloom.formats.writers.babelon import line
from termloom.formats.writers.records import Dictionary, ExportedConcept


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add("Preferred translations", 1, "they go in the Babelon table")
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    yield line("subject_id", "translation_value", "comment")
    yield line("ID", f"AL oboInOwl:hasExactSynonym@{dictionary.languages[1]}", ">A rdfs:comment")
    for record in dictionary.records:
        for each in record.translations[1:]:
            yield line(record.id or record.key, each.text, BULK_NOTE if each.in_bulk else "")
