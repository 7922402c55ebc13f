"""TBX v2 and v3, which differ only in their root, the names of their elements and the place of ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape

from termloom.formats.field_meanings import DO_NOT_TRANSLATE
from termloom.formats.fields import BULK_NOTE, DEFINITION, DEFINITION_SOURCE, SUPERSEDED, Field
from termloom.formats.omissions import Omissions
from termloom.formats.spool import Spool
from termloom.formats.tbx_names import ID_NOTE, ID_TYPE, NEAR_MATCH_NOTE
from termloom.formats.writers import links, xml_text
from termloom.formats.writers.fitting import fit_termbase
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget, Section, status_at
from termloom.formats.writers.tbx_fields import FieldWriter


@dataclass(frozen=True)
class Version:
    root: str
    attributes: str
    entry: str
    language: str
    term: str
    # Where the user's id goes.
    own_id: str


V2 = Version("martif", 'type="TBX"', "termEntry", "langSet", "tig", f'<admin type="{ID_TYPE}">{{}}</admin>')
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
    fitted = xml_text.fit(record, omissions)
    return fitted and fit_termbase(fitted, omissions)


def write(version: Version, dictionary: Dictionary) -> Iterator[bytes]:
    records = Spool(dictionary.records, in_memory=0)
    fields = FieldWriter(version is V3, links.addresses(records, lambda record: record.key))
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{version.root} {version.attributes} xml:lang="{dictionary.languages[0]}">\n'
        f"<{version.root}Header><fileDesc>\n"
        f"  <titleStmt><title>{escape(xml_text.NOT_XML.sub('', dictionary.name))}</title></titleStmt>\n"
        "  <sourceDesc><p>Exported from Termloom</p></sourceDesc>\n"
        f"</fileDesc></{version.root}Header>\n"
        "<text><body>\n"
    ).encode()
    for record in records:
        sections = record.sections(dictionary.all_languages)
        lines = [*_about_concept(version, fields, record, sections)]
        lines += [line for section in sections for line in _language(version, fields, section)]
        body = "".join(f"  {line}\n" for line in lines)
        yield f'<{version.entry} id="{record.key}">\n{body}</{version.entry}>\n'.encode()
    yield f"</body></text>\n</{version.root}>\n".encode()


def _about_concept(
    version: Version, fields: FieldWriter, record: ExportedConcept, sections: list[Section]
) -> Iterator[str]:
    if record.id:
        yield version.own_id.format(escape(record.id))
    yield from map(fields.parent, record.parents)
    marks = (Field(DO_NOT_TRANSLATE, "yes"),) if record.do_not_translate else ()
    yield from fields.elements(marks + record.fields, "concept")
    # As a term, a near match would be offered to translators as an equivalent.
    for section in sections:
        for each in section.near_matches:
            yield f"<note>{NEAR_MATCH_NOTE}{section.language} ({each.relation}): {escape(each.text)}</note>"


def _language(version: Version, fields: FieldWriter, section: Section) -> Iterator[str]:
    if not section.terms and not section.forbidden:
        return
    about = section.fields
    if section.definition:
        source = next(((each,) for each in about if each.name == DEFINITION_SOURCE), ())
        about = (
            Field(DEFINITION, section.definition),
            *source,
            *(each for each in about if each not in source),
        )
    yield f'<{version.language} xml:lang="{section.language}">'
    yield from (f"  {element}" for element in fields.elements(about, "language"))
    for place, term in enumerate(section.terms):
        yield _term(version, fields, term, status_at(place))
    for term in section.forbidden:
        yield _term(version, fields, term, "superseded" if SUPERSEDED in term.fields else "deprecated")
    yield f"</{version.language}>"


def _term(version: Version, fields: FieldWriter, term: ExportedTarget, status: str) -> str:
    others = tuple(each for each in term.fields if each != SUPERSEDED or status != "superseded")
    parts = [
        f"<term>{escape(term.text)}</term>",
        f'<termNote type="administrativeStatus">{status}Term-admn-sts</termNote>',
        *fields.elements(others, "term"),
        f"<note>{BULK_NOTE}</note>" if term.in_bulk else "",
    ]
    return f"  <{version.term}>{''.join(parts)}</{version.term}>"
