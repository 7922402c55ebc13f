"""Keep a table's cells within Excel's limit, in CSV and XLSX alike."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from termloom.formats.fields import Fields
from termloom.formats.omissions import Omissions
from termloom.formats.writers import table
from termloom.formats.writers.fitting import with_fields
from termloom.formats.writers.records import ExportedConcept

T = TypeVar("T")

MAX_CELL_LENGTH = 32_767

_TOO_LONG = f"a cell in Excel holds {MAX_CELL_LENGTH:,} characters"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    return table.fit(_within_cells(record, omissions), omissions)


def fit_among_languages(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    translations = [
        replace(each, definition=_whole(each.definition, "Target definitions", omissions))
        for each in _start(record.translations, lambda each: each.text, "Pairs", omissions)
    ]
    fitted = _within_cells(replace(record, translations=translations), omissions)
    return table.fit_among_languages(fitted, omissions)


def _within_cells(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    """A single term or id is always short enough."""

    def fitting(fields: Fields) -> Fields:
        lengths: Counter[str] = Counter()
        kept = []
        for field in fields:
            lengths[field.name] += _length(table.synonyms_cell([field.text]))
            kept += [field] if lengths[field.name] <= MAX_CELL_LENGTH else []
        omissions.add("Fields", len(fields) - len(kept), _TOO_LONG)
        return tuple(kept)

    if not (record.definition or record.synonyms or record.has_details):
        return record
    record = with_fields(record, fitting)
    return replace(
        record,
        definition=_whole(record.definition, "Source definitions", omissions),
        synonyms=_start(record.sources, str, "Source synonyms", omissions)[1:],
        parents=_start(record.parents, str, "Links to parents", omissions),
        forbidden_sources=_start(record.forbidden_sources, lambda t: t.text, "Forbidden terms", omissions),
        forbidden_targets=_start(record.forbidden_targets, lambda t: t.text, "Forbidden terms", omissions),
    )


def _whole(text: str | None, what: str, omissions: Omissions) -> str | None:
    if text and _length(text) > MAX_CELL_LENGTH:
        omissions.add(what, 1, _TOO_LONG)
        return None
    return text


def _start(items: list[T], text_of: Callable[[T], str], what: str, omissions: Omissions) -> list[T]:
    """As many as one cell holds."""
    length = 0
    for place, item in enumerate(items):
        length += _length(table.synonyms_cell([text_of(item)]))
        if length > MAX_CELL_LENGTH:
            omissions.add(what, len(items) - place, _TOO_LONG)
            return items[:place]
    return items


def _length(text: str) -> int:
    """As Excel counts, in UTF-16 units, with one more for a separator or an apostrophe."""
    return len(text.encode("utf-16-le")) // 2 + 1
