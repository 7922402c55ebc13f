"""Read the XML export of Trados MultiTerm, where each termbase names its own fields."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.fields import DEFINITION, Field
from termloom.formats.language_choice import UNNAMED
from termloom.formats.languages import find_language
from termloom.formats.options import ReadOptions
from termloom.formats.readers.sections import Sections
from termloom.formats.readers.xml_fields import fields_in
from termloom.formats.readers.xml_stream import XmlRecord, records, text_of
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry
from termloom.formats.repeated_ids import kept_apart
from termloom.formats.statuses import StatusReader

_DEFINITION = re.compile(r"\s*d[eé]fini[tczç]", re.IGNORECASE)
_ABOUT_DEFINITION = re.compile("source|quelle|f[ou]e?nte|ref|status|author|date", re.IGNORECASE)
_STRUCTURE = ("concept", "languageGrp", "language", "termGrp")


def read_multiterm(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("multiterm", file.encoding, kept_apart(_entries(file, StatusReader(options))))


def _entries(file: TextFile, statuses: StatusReader) -> Iterator[Entry]:
    for record in records(file, ("conceptGrp",)):
        yield _entry(record, statuses)
    statuses.require_understood()


def _entry(record: XmlRecord, statuses: StatusReader) -> Entry:
    concept = record.element
    found = Sections()
    of_concept = statuses.of_fields(_marks(concept, "descripGrp/descrip"))
    for section in concept.iterfind("languageGrp"):
        language = _language(section)
        shared = of_concept.joined(statuses.of_fields(_marks(section, "descripGrp/descrip")))
        found.add_language(language, _fields(section))
        for group in section.iterfind("termGrp"):
            standing = statuses.of_fields(_marks(group, ".//descrip")).under(shared)
            for term in group.iterfind("term"):
                found.add_term(language, text_of(term), standing, _fields(group))
    first_language = found.terms[0][0] if found.terms else UNNAMED
    return found.entry(record.location, concept.findtext("concept"), first_language, _fields(concept))


def _language(section: Element) -> str:
    """By its code, or else by the name that the termbase gives it."""
    names = [each.get(key, "") for each in section.iterfind("language") for key in ("lang", "type")]
    return next(filter(find_language, names), next(filter(None, names), UNNAMED))


def _fields(parent: Element) -> list[Field]:
    own = fields_in(child for child in parent if child.tag not in _STRUCTURE)
    return [Field(DEFINITION, each.text) if _is_definition(each.name) else each for each in own]


def _is_definition(name: str) -> bool:
    return bool(_DEFINITION.match(name)) and not _ABOUT_DEFINITION.search(name)


def _marks(parent: Element, path: str) -> list[tuple[str, str]]:
    return [(field.get("type", ""), text_of(field)) for field in parent.iterfind(path)]
