"""JSON Lines: one object per concept."""

import json
from collections.abc import Iterator
from typing import Any

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, ExportedConcept, status_at


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add_kept_mark(record)
    omissions.add_further_definitions(record)
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    for record in dictionary.records:
        yield f"{json.dumps(as_object(record, dictionary.languages), ensure_ascii=False)}\n".encode()


def as_object(record: ExportedConcept, languages: tuple[str, str]) -> dict[str, Any]:
    source, target = languages
    definitions = {source: record.definition, target: record.target_definition}
    terms = [_term(source, place, text) for place, text in enumerate(record.sources)]
    terms += [_term(target, place, t.text, t.in_bulk) for place, t in enumerate(record.translations)]
    concept: dict[str, object] = {
        "id": record.id,
        "terms": terms,
        "definitions": {language: text for language, text in definitions.items() if text},
    }
    if record.near_matches:
        concept["near_matches"] = [
            {"language": target, "text": each.text, "relation": each.relation} for each in record.near_matches
        ]
    return concept


def _term(language: str, place: int, text: str, in_bulk: bool = False) -> dict[str, object]:
    term: dict[str, object] = {"language": language, "text": text, "status": status_at(place)}
    return term | {"accepted_in_bulk": True} if in_bulk else term
