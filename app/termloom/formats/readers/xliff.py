"""Read XLIFF 1.2 and 2, also as Trados and memoQ write it: each segment is an entry."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.language_choice import SOURCE, TARGET
from termloom.formats.options import ReadOptions
from termloom.formats.readers.inline_tags import segment_text
from termloom.formats.readers.xml_stream import records
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm

# The states in which a target is no translation, but at most a copy of the source.
_UNTRANSLATED = {"new", "needs-translation", "NotStarted"}
# Those in which nobody has confirmed it: in the standard, in Trados and in memoQ.
_UNCONFIRMED = {
    *("initial", "needs-adaptation", "needs-l10n"),
    *("needs-review-adaptation", "needs-review-l10n", "needs-review-translation"),
    *("Unspecified", "Draft", "RejectedTranslation", "RejectedSignOff"),
    *("PartiallyEdited", "PreTranslated", "MachineTranslated", "AssembledFromFragments", "Rejected"),
}


class _Segment(NamedTuple):
    source: Element | None
    target: Element | None
    state: str | None


def read_xliff(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("xliff", file.encoding, _entries(file), omits_long_terms=True)


def _entries(file: TextFile) -> Iterator[Entry]:
    for record in records(file, ("trans-unit", "unit")):
        unit, attributes = record.element, record.inherited.new_child(record.element.attrib)
        if attributes.get("translate") == "no":
            continue
        source_language = attributes.get("source-language") or attributes.get("srcLang") or SOURCE
        target_language = attributes.get("target-language") or attributes.get("trgLang") or TARGET
        for source, target, state in _of_version_2(unit) if unit.tag == "unit" else _of_version_1(unit):
            terms = [EntryTerm(source_language, segment_text(source))]
            if target is not None and state not in _UNTRANSLATED:
                language = target.get("lang") or target_language
                terms.append(EntryTerm(language, segment_text(target), draft=state in _UNCONFIRMED))
            yield Entry(record.location, None, terms)


def _of_version_2(unit: Element) -> Iterator[_Segment]:
    for segment in unit.findall("segment"):
        yield _Segment(segment.find("source"), segment.find("target"), segment.get("state"))


def _of_version_1(unit: Element) -> Iterator[_Segment]:
    """A unit may be a paragraph, in which marks with the same id pair the sentences."""
    target = unit.find("target")
    # memoQ gives the unit a status.
    state = unit.get("status") or (None if target is None else target.get("state"))
    state = None if unit.get("approved") == "yes" else state
    sources, targets = _marked_segments(unit.find("seg-source")), _marked_segments(target)
    if not (sources and targets):
        yield _Segment(unit.find("source"), target, state)
        return
    # Trados gives each segment one, and writes the space in the id of a split segment in two ways.
    states = {each.get("id"): each.get("conf", "Unspecified") for each in unit.findall("seg-defs/seg")}
    for mark, source in sources.items():
        yield _Segment(source, targets.get(mark), states.get(mark.replace("_x0020_", " "), state))


def _marked_segments(text: Element | None) -> dict[str, Element]:
    marks = () if text is None else text.iter("mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}
