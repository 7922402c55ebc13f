"""A DeepL glossary: each source once, with its preferred translation."""

from collections.abc import Iterator

from termloom.formats.omissions import Omissions
from termloom.formats.writers.fitting import omit_details, omit_kept_mark
from termloom.formats.writers.records import Dictionary, ExportedConcept

MAX_TERM_BYTES = 1024


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept | None:
    omissions.add("Further translations", len(record.translations) - 1, "DeepL takes one per term")
    if record.repeats_source:
        omissions.add("Pairs", 1, "an earlier concept has the same source term, and DeepL takes each once")
        return None
    if max(len(record.source.encode()), len(record.targets[0].encode())) > MAX_TERM_BYTES:
        omissions.add("Pairs", 1, f"DeepL takes terms of up to {MAX_TERM_BYTES:,} bytes")
        return None
    omissions.add("Ids", bool(record.id))
    omissions.add("Source synonyms", len(record.synonyms))
    omissions.add("Source definitions", bool(record.definition))
    omissions.add("Target definitions", len(record.target_definitions))
    omissions.add("“Accepted in bulk” marks", record.translations[0].in_bulk)
    omit_kept_mark(record, omissions)
    omit_details(record, omissions)
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    for record in dictionary.records:
        yield f"{record.source}\t{record.targets[0]}\n".encode()
