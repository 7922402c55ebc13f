"""TBX v2 and v3, which differ only in their root and in the names of their elements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from xml.sax.saxutils import escape

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import Dictionary, Record, status_at

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_XML_REASON = "they hold a character that XML forbids, such as U+FFFF"


@dataclass(frozen=True)
class Version:
    root: str
    attributes: str
    entry: str
    language: str
    term: str


V2 = Version("martif", 'type="TBX"', "termEntry", "langSet", "tig")
V3 = Version(
    "tbx",
    'type="TBX-Basic" style="dca" xmlns="urn:iso:std:iso:30042:ed-2"',
    "conceptEntry",
    "langSec",
    "termSec",
)


def fit(record: Record, omissions: Omissions) -> Record | None:
    texts = [record.id or "", record.definition or "", *record.sources, *record.targets]
    if _NOT_XML.search("".join(texts + record.target_definitions)):
        record = _without_forbidden_text(record, omissions)
    if not record.translations:
        return None
    omissions.add_kept_mark(record)
    omissions.add_further_definitions(record)
    return record


def write(version: Version, dictionary: Dictionary) -> Iterator[bytes]:
    source, target = dictionary.languages
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{version.root} {version.attributes} xml:lang="{source}">\n'
        f"<{version.root}Header><fileDesc>\n"
        f"  <titleStmt><title>{escape(_NOT_XML.sub('', dictionary.name))}</title></titleStmt>\n"
        "  <sourceDesc><p>Exported from Termloom</p></sourceDesc>\n"
        f"</fileDesc></{version.root}Header>\n"
        "<text><body>\n"
    ).encode()
    for record in dictionary.records:
        lines = [f'<{version.entry} id="{record.key}">']
        if record.id:
            lines.append(f'  <admin type="conceptIdentifier">{escape(record.id)}</admin>')
        lines += _language(version, source, record.sources, record.definition)
        lines += _language(version, target, record.targets, record.target_definition)
        lines.append(f"</{version.entry}>\n")
        yield "\n".join(lines).encode()
    yield f"</body></text>\n</{version.root}>\n".encode()


def _language(version: Version, language: str, terms: Sequence[str], definition: str | None) -> Iterator[str]:
    yield f'  <{version.language} xml:lang="{language}">'
    if definition:
        yield f'    <descrip type="definition">{escape(definition)}</descrip>'
    for place, text in enumerate(terms):
        status = f'<termNote type="administrativeStatus">{status_at(place)}Term-admn-sts</termNote>'
        yield f"    <{version.term}><term>{escape(text)}</term>{status}</{version.term}>"
    yield f"  </{version.language}>"


def _without_forbidden_text(record: Record, omissions: Omissions) -> Record:
    def allowed(what: str, text: str | None) -> str | None:
        if text and _NOT_XML.search(text):
            omissions.add(what, 1, _NOT_XML_REASON)
            return None
        return text

    translations = [
        replace(each, definition=allowed("Target definitions", each.definition))
        for each in record.translations
        if allowed("Pairs", record.source + each.text)
    ]
    return replace(
        record,
        id=allowed("Ids", record.id),
        synonyms=[text for text in record.synonyms if allowed("Source synonyms", text)],
        definition=allowed("Source definitions", record.definition),
        translations=translations,
    )
