"""Read a description file of SNOMED CT, in Release Format 2: one row for each term of a concept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import Field
from termloom.formats.omissions import Omissions
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry
from termloom.formats.statuses import DEPRECATED, PREFERRED, UNMARKED, ranked

CONTENT = "id\teffectiveTime\tactive\tmoduleId\tconceptId\tlanguageCode\ttypeId\tterm\tcaseSignificanceId"

_HEADER = CONTENT.split("\t")
_FULL_NAME, _DEFINITION = "900000000000003001", "900000000000550004"
# A fully specified name ends in the kind of its concept, as in "Fever (finding)".
_SEMANTIC_TAG = re.compile(r"\s+\([^()]+\)\s*$")
_BOOKKEEPING = "Ids, dates, modules and case significance of descriptions"


class _Description(NamedTuple):
    line: int
    date: str
    is_active: bool
    language: str
    type: str
    text: str


def read_descriptions(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    left_out = Omissions()
    return RawFile("rf2", file.encoding, _entries(file, left_out), omits_long_terms=True, left_out=left_out)


def _entries(file: TextFile, left_out: Omissions) -> Iterator[Entry]:
    concepts: dict[str, dict[str, _Description]] = defaultdict(dict)
    for number, line in file.lines():
        cells = line.split("\t")
        if not line.strip() or cells == _HEADER:
            continue
        if len(cells) != len(_HEADER):
            raise FormatError(
                f"Line {number} has {len(cells)} fields, and a description in RF2 has {len(_HEADER)}. "
                "Check that the file is whole."
            )
        own_id, date, active, _, concept, language, type_id, text, _ = cells
        # A full release has a row for each version of a description.
        if own_id not in concepts[concept] or concepts[concept][own_id].date <= date:
            concepts[concept][own_id] = _Description(number, date, active == "1", language, type_id, text)
    for concept, descriptions in concepts.items():
        left_out.add(_BOOKKEEPING, len(descriptions), "they serve SNOMED CT's own releases")
        yield _entry(concept, list(descriptions.values()))


def _entry(concept: str, descriptions: list[_Description]) -> Entry:
    """Which synonym is preferred stands in another file, so the full name is, without its tag."""
    terms = []
    kinds: list[Field] = []
    definitions: dict[str, str] = {}
    for each in sorted(descriptions, key=lambda each: (not each.is_active, each.type != _FULL_NAME)):
        if each.type == _DEFINITION:
            definitions |= {each.language: each.text} if each.is_active else {}
        elif each.type == _FULL_NAME:
            name = _SEMANTIC_TAG.sub("", each.text)
            if each.is_active and name != each.text:
                kinds.append(Field("semantic tag", each.text[len(name) :].strip()[1:-1]))
            terms.append((each.language, name, PREFERRED if each.is_active else DEPRECATED))
        else:
            terms.append((each.language, each.text, UNMARKED if each.is_active else DEPRECATED))
    return Entry(f"line {descriptions[0].line}", concept, ranked(terms), definitions, fields=tuple(kinds))
