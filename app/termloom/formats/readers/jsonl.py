"""Read JSON Lines as our export writes it: one concept on each line."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import Field, Fields
from termloom.formats.omissions import Omissions
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, Status
from termloom.formats.statuses import DEPRECATED, Standing, ranked


class _Field(BaseModel, coerce_numbers_to_str=True):
    name: str
    text: str


class _Described(BaseModel, coerce_numbers_to_str=True, extra="allow"):
    fields: list[_Field] = []

    def all_fields(self) -> Fields:
        """A key that we do not know is a field too."""
        others = [
            Field(name, each if isinstance(each, str) else json.dumps(each, ensure_ascii=False))
            for name, value in (self.model_extra or {}).items()
            for each in (value if isinstance(value, list) else [value])
            if each is not None
        ]
        return (*_fields(self.fields), *others)


class _Term(_Described):
    language: str
    text: str
    status: Status | None = None
    accepted_in_bulk: bool = False


class _Concept(_Described):
    id: str | None = None
    terms: list[_Term]
    forbidden: list[_Term] = []
    definitions: dict[str, str] | None = None
    language_fields: dict[str, list[_Field]] = {}
    parents: list[str] = []
    do_not_translate: bool = False
    near_matches: list[object] = []


def read_jsonl(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    left_out = Omissions()
    return RawFile("jsonl", file.encoding, _entries(file, left_out), is_own_export=True, left_out=left_out)


def _entries(file: TextFile, left_out: Omissions) -> Iterator[Entry]:
    for number, line in file.lines():
        if line.strip():
            concept = _concept(number, line)
            left_out.add("Near matches", len(concept.near_matches), "only a person's verdict makes one")
            terms = [(term.language, term.text, Standing(term.status)) for term in concept.terms]
            terms += [(term.language, term.text, DEPRECATED) for term in concept.forbidden]
            yield Entry(
                f"line {number}",
                concept.id,
                ranked(terms, [term.all_fields() for term in concept.terms + concept.forbidden]),
                concept.definitions or {},
                fields=concept.all_fields(),
                language_fields={tag: _fields(each) for tag, each in concept.language_fields.items()},
                parents=tuple(concept.parents),
                do_not_translate=concept.do_not_translate,
            )


def _fields(fields: list[_Field]) -> Fields:
    return tuple(Field(each.name, each.text) for each in fields)


def _concept(number: int, line: str) -> _Concept:
    try:
        return _Concept.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        field = f", at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        cause = first["msg"].replace("line 1 ", "")
        raise FormatError(
            f"Line {number}{field}: {cause}. Each line holds one concept, as in "
            '{"id": "7", "terms": [{"language": "en", "text": "fever"}]}.'
        ) from error
