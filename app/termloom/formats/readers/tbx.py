"""Read TBX v2 and v3. Real files mix the two, so elements count by their local name alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.fields import BULK_NOTE, DEFINITION, NOTE, Field
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.readers.sections import Sections
from termloom.formats.readers.xml_fields import fields_in
from termloom.formats.readers.xml_stream import XmlRecord, records, text_of
from termloom.formats.reading import RawFile
from termloom.formats.records import GENERATED_ID, Entry
from termloom.formats.repeated_ids import kept_apart
from termloom.formats.statuses import Standing, StatusReader
from termloom.formats.tbx_names import ID_NOTE, ID_TYPE, NEAR_MATCH_NOTE, from_note

_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")
# Whatever these hold is about the subject, and no mark on the term.
_CONTENT = ("term", "definition", "context", "subjectfield")
_STATUSES = ("administrativeStatus", "usageStatus", "normativeAuthorization")
_ID = ID_TYPE.lower()


def read_tbx(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("tbx", file.encoding, kept_apart(_entries(file, StatusReader(options))))


def _entries(file: TextFile, statuses: StatusReader) -> Iterator[Entry]:
    for record in records(file, ("termEntry", "conceptEntry")):
        yield _entry(record, statuses)
    statuses.require_understood()


def _entry(record: XmlRecord, statuses: StatusReader) -> Entry:
    key = record.element.get("id")
    is_ours = bool(GENERATED_ID.fullmatch(key or ""))
    fields_of = _our_fields if is_ours else _their_fields

    def standing_in(elements: Iterable[Element]) -> Standing:
        """We mark a term in one way, so in our entries a field such as "register: obsolete" bans nothing."""
        return statuses.of_fields(mark for mark in _marks(elements) if not is_ours or mark[0] in _STATUSES)

    found = Sections()
    sections = [child for child in record.element if child.tag in _LANGUAGE_SECTIONS]
    about_concept = [child for child in record.element if child.tag not in _LANGUAGE_SECTIONS]
    of_concept = standing_in(about_concept)
    # Weblate keeps one pair in an entry, and flags the entry where the translation is forbidden.
    flags = record.element.get("weblate-flags", "")
    for section in sections:
        language = section.get("lang", UNNAMED)
        about_language = [child for child in section if child.tag not in _TERM_SECTIONS]
        shared = of_concept.joined(standing_in(about_language))
        if section is not sections[0] or len(sections) == 1:
            shared = shared.joined(statuses.of_fields([("flags", flags)]))
        found.add_language(language, fields_of(_in_own_language(about_language, language, found)))
        for group in (child for child in section if child.tag in _TERM_SECTIONS):
            standing, fields = standing_in([group]).under(shared), fields_of(group)
            for term in group.iter("term"):
                found.add_term(language, text_of(term), standing, fields)

    working_language = record.root_attributes.get("lang") or (found.terms[0][0] if found.terms else UNNAMED)
    fields = fields_of(_in_own_language(about_concept, working_language, found))
    own_id = next((text for name, text in fields if name.lower() == _ID), None if is_ours else key)
    kept = (field for field in fields if field.name.lower() != _ID)
    entry = found.entry(record.location, own_id, working_language, kept)
    return replace(entry, key=key, do_not_translate="read-only" in flags)


def _in_own_language(elements: list[Element], language: str, found: Sections) -> Iterator[Element]:
    """A definition that names another language is added to that one instead."""
    for element in elements:
        named = next((each.get("lang") for each in element.iter() if _is_definition(each)), None)
        if named in (None, language):
            yield element
        else:
            found.add_language(str(named), fields_in([element]))


def _is_definition(element: Element) -> bool:
    return element.get("type", element.tag).lower() == DEFINITION


def _their_fields(elements: Iterable[Element]) -> list[Field]:
    return list(fields_in(elements))


def _our_fields(elements: Iterable[Element]) -> list[Field]:
    fields = []
    for field in fields_in(elements):
        if field.name != NOTE:
            fields.append(field)
        elif field.text.startswith(ID_NOTE):
            fields.append(Field(_ID, field.text.removeprefix(ID_NOTE)))
        elif field.text != BULK_NOTE and not field.text.startswith(NEAR_MATCH_NOTE):
            fields.append(from_note(field.text))
    return fields


def _marks(parents: Iterable[Element]) -> Iterator[tuple[str, str]]:
    """The name and value of each field that may say how a term stands."""
    for field in (element for parent in parents for element in parent.iter() if not len(element)):
        if (
            field.text
            and (name := field.get("type", field.tag)).lower() not in _CONTENT
            and field.tag != "hi"
        ):
            yield name, field.text
