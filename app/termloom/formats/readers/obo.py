"""Read the terms of an OBO ontology.

A full parser such as fastobo refuses a file for a flaw in any line, even one that has no bearing on terms.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import DEFINITION_SOURCE, SOURCE, Field, link_text
from termloom.formats.language_choice import UNNAMED
from termloom.formats.omissions import Omissions
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.text import excerpt, shortened

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)\s*([\w:]*)\s*(?:\[((?:"[^"]*"|\\.|[^\]])*+)\])?')
_REFERENCE = re.compile(r'(?:"[^"]*"|\\.|[^,])+')
# With the scope of a synonym, where the tag says it.
_QUOTING_TAGS = {"def": "", "synonym": ""} | {
    f"{scope.lower()}_synonym": scope for scope in ("EXACT", "BROAD", "NARROW", "RELATED")
}
# Qualifiers such as {source="x"}, or a comment. Chemical names have braces too, but no “=” in them.
_TRAILER = re.compile(r"(?<!\\)(\{\s*[\w:/.#-]+\s*=.*|(?<=\s)!.*|!.+)")
_ESCAPE = re.compile(r"\\(.)")

# The line's number, its tag and its value.
Clause = tuple[int, str, str]


def read_obo(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    left_out = Omissions()
    return RawFile("obo", file.encoding, _entries(file, left_out), omits_long_terms=True, left_out=left_out)


def _entries(file: TextFile, left_out: Omissions) -> Iterator[Entry]:
    start: int | None = None
    clauses: list[Clause] = []
    for number, line in file.lines():
        line = line.strip()
        if line.startswith("["):
            if start:
                yield _entry(start, clauses)
            start, clauses = number if line.startswith("[Term]") else None, []
            left_out.add(f"{shortened(line, 20)} stanzas", start is None, "only a [Term] is a concept")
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
    definitions: dict[str, str] = {}
    fields: list[Field] = []
    sources: list[Field] = []
    for number, tag, value in clauses:
        if tag not in _QUOTING_TAGS:
            fields += [] if tag in plain else [_field(tag, value)]
            continue
        if not (quoted := _QUOTED.match(value)):
            raise FormatError(f"Line {number}: {excerpt(value)} lacks a quotation mark. Add it.")
        text, scope, kind = _unescaped(quoted[1]), _QUOTING_TAGS[tag] or quoted[2] or "RELATED", quoted[3]
        references = [_unescaped(each) for each in _REFERENCE.findall(quoted[4] or "")]
        if tag == "def":
            definitions[UNNAMED] = text
            sources += [Field(DEFINITION_SOURCE, each) for each in references]
        elif scope == "EXACT":
            own = [Field("synonym type", kind)] * bool(kind) + [Field(SOURCE, each) for each in references]
            terms.append(
                EntryTerm(UNNAMED, text, "deprecated" if is_obsolete else "admitted", False, tuple(own))
            )
        else:
            # It names another concept, and so is no term of this one.
            fields.append(Field(f"{scope.lower()} synonym", link_text(text, ", ".join(references))))
    by_language = {UNNAMED: tuple(sources)} if sources else {}
    return Entry(f"line {start}", plain.get("id"), terms, definitions, (), tuple(fields), by_language)


def _field(tag: str, value: str) -> Field:
    """A relationship or a property is named by its first word."""
    if tag in ("relationship", "property_value") and len(parts := value.split(maxsplit=1)) == 2:
        tag, value = parts
        if quoted := _QUOTED.match(value):
            return Field(tag, _unescaped(quoted[1]))
    # People do not escape the exclamation marks of their prose.
    return Field(tag, _unescaped(value) if tag == "comment" else _plain(value))


def _plain(value: str) -> str:
    return _unescaped(_TRAILER.sub("", value)).strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text)
