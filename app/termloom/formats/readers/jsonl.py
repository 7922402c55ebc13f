"""Read JSON Lines as our export writes it: one concept on each line."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, Status
from termloom.formats.statuses import Standing, ranked


class _Term(BaseModel):
    language: str
    text: str
    status: Status | None = None


class _Concept(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None
    terms: list[_Term]
    definitions: dict[str, str] | None = None


def read_jsonl(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("jsonl", file.encoding, _entries(file), is_own_export=True)


def _entries(file: TextFile) -> Iterator[Entry]:
    for number, line in file.lines():
        if line.strip():
            concept = _concept(number, line)
            terms = ranked([(term.language, term.text, Standing(term.status)) for term in concept.terms])
            yield Entry(f"line {number}", concept.id, terms, concept.definitions or {})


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
