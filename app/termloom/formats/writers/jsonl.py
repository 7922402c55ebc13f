"""JSON Lines: one object per concept. A key that would be empty is left out, but for the first three."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from termloom.formats.fields import Fields
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget, status_at


def write(dictionary: Dictionary) -> Iterator[bytes]:
    for record in dictionary.records:
        yield f"{json.dumps(as_object(record, dictionary.all_languages), ensure_ascii=False)}\n".encode()


def as_object(record: ExportedConcept, languages: Sequence[str]) -> dict[str, Any]:
    sections = record.sections(languages)
    return {
        "id": record.id,
        "terms": [
            _term(each.language, term, status=status_at(place))
            for each in sections
            for place, term in enumerate(each.terms)
        ],
        "definitions": {each.language: each.definition for each in sections if each.definition},
    } | _filled(
        near_matches=[_term(each.language, term) for each in sections for term in each.near_matches],
        # Apart from the terms, so that no program takes one for a translation by oversight.
        forbidden=[_term(each.language, term) for each in sections for term in each.forbidden],
        fields=_fields(record.fields),
        language_fields={each.language: _fields(each.fields) for each in sections if each.fields},
        parents=record.parents,
        do_not_translate=record.do_not_translate,
    )


def _term(language: str, term: ExportedTarget, status: str = "") -> dict[str, object]:
    return {"language": language, "text": term.text} | _filled(
        status=status, relation=term.relation, accepted_in_bulk=term.in_bulk, fields=_fields(term.fields)
    )


def _fields(fields: Fields) -> list[dict[str, str]]:
    return [field._asdict() for field in fields]


def _filled(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}
