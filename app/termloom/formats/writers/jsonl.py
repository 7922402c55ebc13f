"""JSON Lines: one object per concept."""

import json
from collections.abc import Iterator

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, Record, status_at


def fit(record: Record, omissions: Omissions) -> Record:
    omissions.add_kept_mark(record)
    omissions.add_further_definitions(record)
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    source, target = dictionary.languages
    for record in dictionary.records:
        definitions = {source: record.definition, target: record.target_definition}
        concept = {
            "id": record.id,
            "terms": [
                {"language": language, "text": text, "status": status_at(place)}
                for language, texts in ((source, record.sources), (target, record.targets))
                for place, text in enumerate(texts)
            ],
            "definitions": {language: text for language, text in definitions.items() if text},
        }
        yield f"{json.dumps(concept, ensure_ascii=False)}\n".encode()
