"""Read TBX v2 and v3. Real files mix the two, so elements count by their local name alone."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import declared_encoding_of
from termloom.formats.options import ReadOptions
from termloom.formats.readers.language_choice import UNNAMED
from termloom.formats.readers.statuses import ranked, status_named
from termloom.formats.readers.tagged import TaggedReading
from termloom.formats.readers.xml_stream import XmlRecord, records, text_of
from termloom.formats.records import Entry, Status

_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")
_STATUSES = ("administrativestatus", "usagestatus", "normativeauthorization", "termstatus", "status")
# What our export numbers entries with, since TBX v3 demands an id.
_GENERATED_ID = re.compile(r"tl-\d+")


def read_tbx(path: Path, options: ReadOptions) -> TaggedReading:
    encoding = declared_encoding_of(path, options)
    return TaggedReading(
        "tbx", options, encoding, lambda: map(_entry, records(path, encoding, ("termEntry", "conceptEntry")))
    )


def _entry(record: XmlRecord) -> Entry:
    terms: list[tuple[str, str, Status | None]] = []
    definitions: dict[str, str] = {}
    about_concept = [child for child in record.element if child.tag not in _LANGUAGE_SECTIONS]
    for section in (child for child in record.element if child.tag in _LANGUAGE_SECTIONS):
        language = section.get("lang", UNNAMED)
        for group in (child for child in section if child.tag in _TERM_SECTIONS):
            status = status_named(map(text_of, _fields([group], *_STATUSES)))
            terms += [(language, text_of(term), status) for term in group.iter("term")]
        for definition in _fields([section], "definition"):
            definitions.setdefault(definition.get("lang", language), text_of(definition))

    working_language = record.root_attributes.get("lang") or (terms[0][0] if terms else UNNAMED)
    for definition in _fields(about_concept, "definition"):
        definitions.setdefault(definition.get("lang", working_language), text_of(definition))
    return Entry(record.location, _id(record.element, about_concept), ranked(terms), definitions)


def _id(entry: Element, about_concept: list[Element]) -> str | None:
    for field in _fields(about_concept, "conceptidentifier"):
        return text_of(field)
    return None if _GENERATED_ID.fullmatch(entry.get("id", "")) else entry.get("id")


def _fields(parents: list[Element], *categories: str) -> Iterator[Element]:
    """The dca style names a field in its `type`, and the dct style in its tag."""
    elements = (element for parent in parents for element in parent.iter())
    return (each for each in elements if each.get("type", each.tag).lower() in categories)
