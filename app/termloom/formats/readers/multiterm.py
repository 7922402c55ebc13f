"""Read the XML export of Trados MultiTerm, where each termbase names its own fields."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.language_choice import UNNAMED
from termloom.formats.languages import find_language
from termloom.formats.options import ReadOptions
from termloom.formats.readers.xml_stream import XmlRecord, records, text_of
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry
from termloom.formats.repeated_ids import kept_apart
from termloom.formats.statuses import Standing, StatusReader, ranked

_DEFINITION = re.compile(r"\s*d[eé]fini[tczç]", re.IGNORECASE)


def read_multiterm(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("multiterm", file.encoding, kept_apart(_entries(file, StatusReader(options))))


def _entries(file: TextFile, statuses: StatusReader) -> Iterator[Entry]:
    for record in records(file, ("conceptGrp",)):
        yield _entry(record, statuses)
    statuses.require_understood()


def _entry(record: XmlRecord, statuses: StatusReader) -> Entry:
    concept = record.element
    terms: list[tuple[str, str, Standing]] = []
    definitions: dict[str, str] = {}
    of_concept = statuses.of_fields(_fields(concept, "descripGrp/descrip"))
    for section in concept.iterfind("languageGrp"):
        language = _language(section)
        shared = of_concept.joined(statuses.of_fields(_fields(section, "descripGrp/descrip")))
        for group in section.iterfind("termGrp"):
            standing = statuses.of_fields(_fields(group, ".//descrip")).under(shared)
            terms += [(language, text_of(term), standing) for term in group.iterfind("term")]
        for definition in _definitions(section, ".//descrip"):
            definitions.setdefault(language, definition)
    for definition in _definitions(concept, "descripGrp/descrip"):
        definitions.setdefault(terms[0][0] if terms else UNNAMED, definition)
    return Entry(record.location, concept.findtext("concept"), ranked(terms), definitions)


def _language(section: Element) -> str:
    """By its code, or else by the name that the termbase gives it."""
    names = [each.get(key, "") for each in section.iterfind("language") for key in ("lang", "type")]
    return next(filter(find_language, names), next(filter(None, names), UNNAMED))


def _definitions(parent: Element, path: str) -> list[str]:
    return [text for name, text in _fields(parent, path) if _DEFINITION.match(name)]


def _fields(parent: Element, path: str) -> list[tuple[str, str]]:
    return [(field.get("type", ""), text_of(field)) for field in parent.iterfind(path)]
