"""TMX 1.4: one translation unit for each pair."""

from collections.abc import Iterator
from importlib.metadata import version
from xml.sax.saxutils import escape, quoteattr

from termloom.formats.fields import BULK_NOTE, DEFINITION, NOTE, Field, Fields
from termloom.formats.omissions import Omissions
from termloom.formats.readers.tmx import TMX_ID
from termloom.formats.writers import xml_text
from termloom.formats.writers.fitting import omit_details, omit_kept_mark
from termloom.formats.writers.records import Dictionary, ExportedConcept


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept | None:
    if not (fitted := xml_text.fit(record, omissions)):
        return None
    written = [fitted.fields, fitted.source_terms[0].fields, *(each.fields for each in fitted.translations)]
    omit_details(fitted, omissions, sum(map(len, written)))
    omit_kept_mark(fitted, omissions)
    omissions.add("Source synonyms", len(fitted.synonyms))
    return fitted


def write(dictionary: Dictionary) -> Iterator[bytes]:
    source, target = dictionary.languages
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Termloom" creationtoolversion="{version("termloom")}" segtype="phrase" '
        f'o-tmf="Termloom" adminlang="en" srclang="{source}" datatype="plaintext"/>\n<body>\n'
    ).encode()
    for record in dictionary.records:
        about = (Field(TMX_ID, record.id), *record.fields) if record.id else record.fields
        first = _variant(source, record.source, record.definition, record.source_terms[0].fields)
        for each in record.translations:
            marks = (Field(NOTE, BULK_NOTE),) if each.in_bulk else ()
            second = _variant(target, each.text, each.definition, marks + each.fields)
            yield f"<tu>{_properties(about)}\n{first}{second}</tu>\n".encode()
    yield b"</body>\n</tmx>\n"


def _variant(language: str, text: str, definition: str | None, fields: Fields) -> str:
    about = _properties((Field(DEFINITION, definition), *fields) if definition else fields)
    return f'  <tuv xml:lang="{language}">{about}<seg>{escape(text)}</seg></tuv>\n'


def _properties(fields: Fields) -> str:
    return "".join(
        f"<note>{escape(text)}</note>"
        if name == NOTE
        else f"<prop type={quoteattr(f'x-{name}')}>{escape(text)}</prop>"
        for name, text in fields
    )
