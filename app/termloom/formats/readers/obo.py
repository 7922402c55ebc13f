"""Read the names of an OBO ontology.

A full parser such as fastobo refuses a file for a flaw in any line, even one that has no bearing on terms.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.text import excerpt

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
# Qualifiers such as {source="x"}, or a comment. Chemical names have braces too, but no “=” in them.
_TRAILER = re.compile(r"(?<!\\)(\{\s*[\w:/.#-]+\s*=.*|(?<=\s)!.*|!.+)")
_ESCAPE = re.compile(r"\\(.)")

# The line's number, its tag and its value.
Clause = tuple[int, str, str]


def read_obo(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("obo", file.encoding, _entries(file), omits_long_terms=True)


def _entries(file: TextFile) -> Iterator[Entry]:
    start: int | None = None
    clauses: list[Clause] = []
    for number, line in file.lines():
        line = line.strip()
        if line.startswith("["):
            if start:
                yield _entry(start, clauses)
            start, clauses = number if line.startswith("[Term]") else None, []
        elif start and line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise FormatError(f"Line {number} is not OBO: {excerpt(line)} should read “tag: value”.")
            clauses.append((number, tag.strip(), value.strip()))
    if start:
        yield _entry(start, clauses)


def _entry(start: int, clauses: list[Clause]) -> Entry:
    plain = {tag: _plain(value) for _, tag, value in clauses if tag in ("id", "name", "is_obsolete")}
    is_obsolete = plain.get("is_obsolete", "").lower() == "true"
    terms = [EntryTerm(UNNAMED, plain.get("name", ""), "deprecated" if is_obsolete else "preferred")]
    definitions = {}
    for number, tag, value in clauses:
        if tag in ("def", "synonym", "exact_synonym"):
            if not (quoted := _QUOTED.match(value)):
                raise FormatError(f"Line {number}: {excerpt(value)} lacks a quotation mark. Add it.")
            if tag == "def":
                definitions[UNNAMED] = _unescaped(quoted[1])
            elif tag == "exact_synonym" or quoted[2] == "EXACT":
                terms.append(
                    EntryTerm(UNNAMED, _unescaped(quoted[1]), "deprecated" if is_obsolete else "admitted")
                )
    return Entry(f"line {start}", plain.get("id"), terms, definitions)


def _plain(value: str) -> str:
    return _unescaped(_TRAILER.sub("", value)).strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text)
