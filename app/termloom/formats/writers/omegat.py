"""An OmegaT glossary: source, target and a comment, with no header and no quoting."""

from collections.abc import Iterator

from termloom.formats.fields import BULK_NOTE, NOTE
from termloom.formats.omissions import Omissions
from termloom.formats.writers.fitting import omit_details, omit_kept_mark
from termloom.formats.writers.records import Dictionary, ExportedConcept

# The comment that OmegaT starts its own glossaries with. It names the encoding, and tells the file from TSV.
FIRST_LINE = b"# Glossary in tab-separated format -*- coding: utf-8 -*-\n"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept | None:
    if record.source.startswith("#"):
        omissions.add("Pairs", len(record.translations), "OmegaT skips a line that starts with #")
        return None
    omissions.add("Ids", bool(record.id))
    omissions.add("Source synonyms", len(record.synonyms))
    omissions.add("Target definitions", len(record.target_definitions))
    omit_kept_mark(record, omissions)
    omit_details(record, omissions, written_fields=len(_notes(record)))
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    yield FIRST_LINE
    for record in dictionary.records:
        for each in record.translations:
            comment = ". ".join(
                filter(None, [BULK_NOTE if each.in_bulk else None, record.definition, *_notes(record)])
            )
            yield ("\t".join(filter(None, [record.source, each.text, comment])) + "\n").encode()


def _notes(record: ExportedConcept) -> list[str]:
    return [text for name, text in record.fields if name == NOTE]
