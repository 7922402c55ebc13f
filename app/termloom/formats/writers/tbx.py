"""TBX v2 and v3, which differ only in their root, the names of their elements and the place of ids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from xml.sax.saxutils import escape

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import BULK_NOTE, Dictionary, ExportedConcept, ExportedTarget, status_at

ID_NOTE = "Concept identifier: "

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_XML_REASON = "they hold a character that XML forbids, such as U+FFFF"


@dataclass(frozen=True)
class Version:
    root: str
    attributes: str
    entry: str
    language: str
    term: str
    # Where the user's id goes.
    own_id: str


V2 = Version(
    "martif", 'type="TBX"', "termEntry", "langSet", "tig", '<admin type="conceptIdentifier">{}</admin>'
)
V3 = Version(
    "tbx",
    'type="TBX-Basic" style="dca" xmlns="urn:iso:std:iso:30042:ed-2"',
    "conceptEntry",
    "langSec",
    "termSec",
    # TBX-Basic has no field for it.
    f"<note>{ID_NOTE}{{}}</note>",
)


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept | None:
    texts = [record.id or "", record.definition or "", *record.sources, *record.targets]
    texts += [each.text for each in record.near_matches]
    if _NOT_XML.search("".join(texts + record.target_definitions)):
        record = _without_forbidden_text(record, omissions)
    if not record.translations and not record.near_matches:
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
            lines.append(f"  {version.own_id.format(escape(record.id))}")
        # As a term, a near match would be offered to translators as an equivalent.
        lines += [
            f"  <note>Near match in {target} ({each.relation}): {escape(each.text)}</note>"
            for each in record.near_matches
        ]
        lines += _language(version, source, list(map(ExportedTarget, record.sources)), record.definition)
        if record.translations:
            lines += _language(version, target, record.translations, record.target_definition)
        lines.append(f"</{version.entry}>\n")
        yield "\n".join(lines).encode()
    yield f"</body></text>\n</{version.root}>\n".encode()


def _language(
    version: Version, language: str, terms: Sequence[ExportedTarget], definition: str | None
) -> Iterator[str]:
    yield f'  <{version.language} xml:lang="{language}">'
    if definition:
        yield f'    <descrip type="definition">{escape(definition)}</descrip>'
    for place, term in enumerate(terms):
        status = f'<termNote type="administrativeStatus">{status_at(place)}Term-admn-sts</termNote>'
        note = f"<note>{BULK_NOTE}</note>" if term.in_bulk else ""
        yield f"    <{version.term}><term>{escape(term.text)}</term>{status}{note}</{version.term}>"
    yield f"  </{version.language}>"


def _without_forbidden_text(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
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
        near_matches=[
            each for each in record.near_matches if allowed("Near matches", record.source + each.text)
        ],
    )
