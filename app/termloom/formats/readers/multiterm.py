"""Read the XML export of Trados MultiTerm, where each termbase names its own fields."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import declared_encoding_of
from termloom.formats.languages import find_language
from termloom.formats.options import ReadOptions
from termloom.formats.readers.language_choice import UNNAMED
from termloom.formats.readers.statuses import ranked, status_named
from termloom.formats.readers.tagged import TaggedReading
from termloom.formats.readers.xml_stream import XmlRecord, records, text_of
from termloom.formats.records import Entry, Status

_DEFINITION = re.compile(r"\s*d[eé]fini[tczç]", re.IGNORECASE)
_STATUS = re.compile(r".*(stat(us|ut|o)|usage)\s*$", re.IGNORECASE)


def read_multiterm(path: Path, options: ReadOptions) -> TaggedReading:
    encoding = declared_encoding_of(path, options)
    return TaggedReading(
        "multiterm", options, encoding, lambda: map(_entry, records(path, encoding, ("conceptGrp",)))
    )


def _entry(record: XmlRecord) -> Entry:
    concept = record.element
    terms: list[tuple[str, str, Status | None]] = []
    definitions: dict[str, str] = {}
    for section in concept.iterfind("languageGrp"):
        language = _language(section)
        for group in section.iterfind("termGrp"):
            status = status_named(_fields(group, ".//descrip", _STATUS))
            terms += [(language, text_of(term), status) for term in group.iterfind("term")]
        for definition in _fields(section, ".//descrip", _DEFINITION):
            definitions.setdefault(language, definition)
    for definition in _fields(concept, "descripGrp/descrip", _DEFINITION):
        definitions.setdefault(terms[0][0] if terms else UNNAMED, definition)
    return Entry(record.location, concept.findtext("concept"), ranked(terms), definitions)


def _language(section: Element) -> str:
    """By its code, or else by the name that the termbase gives it."""
    names = [each.get(key, "") for each in section.iterfind("language") for key in ("lang", "type")]
    return next(filter(find_language, names), next(filter(None, names), UNNAMED))


def _fields(parent: Element, path: str, name: re.Pattern[str]) -> list[str]:
    return [text_of(field) for field in parent.iterfind(path) if name.match(field.get("type", ""))]
