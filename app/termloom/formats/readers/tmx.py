"""Read TMX: each translation unit is an entry, with a text in each of its languages."""

from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import open_text
from termloom.formats.fields import BULK_NOTE, DEFINITION, NOTE, Field, Fields
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.readers.inline_tags import segment_text
from termloom.formats.readers.xml_stream import XmlRecord, records
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm, Status

# The property in which our export keeps the user's id.
TMX_ID = "termloom-id"


def read_tmx(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("tmx", file.encoding, map(_entry, records(file, ("tu",))), omits_long_terms=True)


def _entry(record: XmlRecord) -> Entry:
    """A unit's `tuid` only numbers it within its file, and names no concept."""
    terms: list[EntryTerm] = []
    definitions: dict[str, str] = {}
    for variant in record.element.findall("tuv"):
        language, text = variant.get("lang", UNNAMED), segment_text(variant.find("seg"))
        status: Status = "admitted" if any(each.language == language for each in terms) else "preferred"
        definition, fields = _taken(DEFINITION, _fields(variant))
        if definition:
            definitions.setdefault(language, definition)
        terms.append(EntryTerm(language, text, status, fields=fields))
    own_id, fields = _taken(TMX_ID, _fields(record.element))
    return Entry(record.location, own_id, terms, definitions, fields=fields)


def _fields(parent: Element) -> Fields:
    found = (
        Field(each.get("type", NOTE).removeprefix("x-"), each.text or "")
        for each in parent
        if each.tag in ("prop", "note")
    )
    return tuple(field for field in found if field.text != BULK_NOTE)


def _taken(name: str, fields: Fields) -> tuple[str | None, Fields]:
    """The text of the first field of this name, and the other fields."""
    first = next((field for field in fields if field.name == name), None)
    return (first.text, tuple(field for field in fields if field is not first)) if first else (None, fields)
