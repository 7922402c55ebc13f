"""Read TBX v2 and v3. Real files mix the two, so elements count by their local name alone."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.readers.xml_stream import XmlRecord, records, text_of
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry
from termloom.formats.repeated_ids import kept_apart
from termloom.formats.statuses import Standing, StatusReader, ranked
from termloom.formats.writers.tbx import ID_NOTE

_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")
# Whatever these hold is about the subject, and no mark on the term.
_CONTENT = ("term", "definition", "context", "subjectfield")
# What our export numbers entries with, since TBX v3 demands an id.
_GENERATED_ID = re.compile(r"tl-\d+")


def read_tbx(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("tbx", file.encoding, kept_apart(_entries(file, StatusReader(options))))


def _entries(file: TextFile, statuses: StatusReader) -> Iterator[Entry]:
    for record in records(file, ("termEntry", "conceptEntry")):
        yield _entry(record, statuses)
    statuses.require_understood()


def _entry(record: XmlRecord, statuses: StatusReader) -> Entry:
    terms: list[tuple[str, str, Standing]] = []
    definitions: dict[str, str] = {}
    sections = [child for child in record.element if child.tag in _LANGUAGE_SECTIONS]
    about_concept = [child for child in record.element if child.tag not in _LANGUAGE_SECTIONS]
    of_concept = statuses.of_fields(_marks(about_concept))
    # Weblate keeps one pair in an entry, and flags the entry where the translation is forbidden.
    flags = statuses.of_fields([("flags", record.element.get("weblate-flags", ""))])
    for section in sections:
        language = section.get("lang", UNNAMED)
        shared = of_concept.joined(
            statuses.of_fields(_marks(c for c in section if c.tag not in _TERM_SECTIONS))
        )
        if section is not sections[0] or len(sections) == 1:
            shared = shared.joined(flags)
        for group in (child for child in section if child.tag in _TERM_SECTIONS):
            standing = statuses.of_fields(_marks([group])).under(shared)
            terms += [(language, text_of(term), standing) for term in group.iter("term")]
        for definition in _fields([section], "definition"):
            definitions.setdefault(definition.get("lang", language), text_of(definition))

    working_language = record.root_attributes.get("lang") or (terms[0][0] if terms else UNNAMED)
    for definition in _fields(about_concept, "definition"):
        definitions.setdefault(definition.get("lang", working_language), text_of(definition))
    return Entry(record.location, _id(record.element, about_concept), ranked(terms), definitions)


def _marks(parents: Iterable[Element]) -> Iterator[tuple[str, str]]:
    """The name and value of each field that may say how a term stands."""
    for field in (element for parent in parents for element in parent.iter() if not len(element)):
        if (
            field.text
            and (name := field.get("type", field.tag)).lower() not in _CONTENT
            and field.tag != "hi"
        ):
            yield name, field.text


def _id(entry: Element, about_concept: list[Element]) -> str | None:
    for field in _fields(about_concept, "conceptidentifier"):
        return text_of(field)
    if not _GENERATED_ID.fullmatch(entry.get("id", "")):
        return entry.get("id")
    notes = map(text_of, _fields(about_concept, "note"))
    return next((note.removeprefix(ID_NOTE) for note in notes if note.startswith(ID_NOTE)), None)


def _fields(parents: list[Element], *categories: str) -> Iterator[Element]:
    """The dca style names a field in its `type`, and the dct style in its tag."""
    elements = (element for parent in parents for element in parent.iter())
    return (each for each in elements if each.get("type", each.tag).lower() in categories)
