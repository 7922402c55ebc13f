"""What several formats leave out, each under one name."""

from collections.abc import Callable, Collection
from dataclasses import replace

from termloom.formats.fields import Fields
from termloom.formats.omissions import Omissions
from termloom.formats.writers.records import ExportedConcept, ExportedTarget


def omit_kept_mark(record: ExportedConcept, omissions: Omissions) -> None:
    is_unmarked = record.kept and not record.do_not_translate
    omissions.add("“Kept untranslated” marks", is_unmarked, "such a term is written as its own translation")


def omit_further_definitions(record: ExportedConcept, omissions: Omissions) -> None:
    if len(record.translations) > 1:
        further = len(record.target_definitions[1:])
        omissions.add("Target definitions", further, "a concept has one definition per language")


def fit_termbase(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    """For a format that has an entry for each concept, and a section in it for each language."""
    omit_kept_mark(record, omissions)
    omit_further_definitions(record, omissions)
    return record


def omit_details(record: ExportedConcept, omissions: Omissions, written_fields: int = 0) -> None:
    """For a format that holds little but pairs."""
    omissions.add("Fields", sum(map(len, record.all_fields())) - written_fields)
    omissions.add("Links to parents", len(record.parents))
    omissions.add("Forbidden terms", len(record.forbidden_sources) + len(record.forbidden_targets))
    omissions.add("“Do not translate” marks", record.do_not_translate)


def omit_fields_of(terms: Collection[ExportedTarget], what: str, omissions: Omissions) -> None:
    omissions.add(f"Fields of {what}", sum(len(term.fields) for term in terms))


def with_fields(record: ExportedConcept, fitted: Callable[[Fields], Fields]) -> ExportedConcept:
    """With the fields of the concept, of each language and of each term passed through `fitted`."""

    def terms(found: list[ExportedTarget]) -> list[ExportedTarget]:
        return [replace(term, fields=fitted(term.fields)) for term in found]

    return replace(
        record,
        fields=fitted(record.fields),
        source_fields=fitted(record.source_fields),
        target_fields=fitted(record.target_fields),
        source_term_fields={text: fitted(fields) for text, fields in record.source_term_fields.items()},
        translations=terms(record.translations),
        forbidden_sources=terms(record.forbidden_sources),
        forbidden_targets=terms(record.forbidden_targets),
    )
