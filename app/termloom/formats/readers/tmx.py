"""Read TMX: each translation unit is an entry, with a text in each of its languages."""

from pathlib import Path

from termloom.formats.decoding import open_text
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.readers.inline_tags import segment_text
from termloom.formats.readers.xml_stream import XmlRecord, records
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm


def read_tmx(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("tmx", file.encoding, map(_entry, records(file, ("tu",))), omits_long_terms=True)


def _entry(record: XmlRecord) -> Entry:
    """A unit's id only numbers it within its file, and names no concept."""
    terms: list[EntryTerm] = []
    languages: set[str] = set()
    for variant in record.element.findall("tuv"):
        language, text = variant.get("lang", UNNAMED), segment_text(variant.find("seg"))
        terms.append(EntryTerm(language, text, "admitted" if language in languages else "preferred"))
        languages.add(language)
    return Entry(record.location, None, terms)
