"""Keep a table's cells within Excel's limit, in CSV and XLSX alike."""

from dataclasses import replace

from termloom.formats.writers import table
from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import ExportedConcept

MAX_CELL_LENGTH = 32_767

_TOO_LONG = f"a cell in Excel holds {MAX_CELL_LENGTH:,} characters"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    """Terms and ids are always short enough."""
    if record.definition and _length(record.definition) > MAX_CELL_LENGTH:
        omissions.add("Source definitions", 1, _TOO_LONG)
        record = replace(record, definition=None)
    length = 0
    for place, synonym in enumerate(record.synonyms):
        length += _length(table.synonyms_cell([synonym]))
        if length > MAX_CELL_LENGTH:
            omissions.add("Source synonyms", len(record.synonyms) - place, _TOO_LONG)
            record = replace(record, synonyms=record.synonyms[:place])
            break
    return table.fit(record, omissions)


def _length(text: str) -> int:
    """As Excel counts, in UTF-16 units, with one more for a separator or an apostrophe."""
    return len(text.encode("utf-16-le")) // 2 + 1
