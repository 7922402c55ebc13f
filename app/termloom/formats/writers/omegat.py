"""An OmegaT glossary: source, target and a comment, with no header and no quoting."""

from collections.abc import Iterator

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, Record


def fit(record: Record, omissions: Omissions) -> Record | None:
    if record.source.startswith("#"):
        omissions.add("Pairs", len(record.translations), "OmegaT skips a line that starts with #")
        return None
    omissions.add("Ids", bool(record.id))
    omissions.add("Source synonyms", len(record.synonyms))
    omissions.add("Target definitions", len(record.target_definitions))
    omissions.add_kept_mark(record)
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    for record in dictionary.records:
        comment = f"\t{record.definition}" if record.definition else ""
        for target in record.targets:
            yield f"{record.source}\t{target}{comment}\n".encode()
