"""Write fields as TBX's elements."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from termloom.formats import fields as names
from termloom.formats.field_meanings import PARENT
from termloom.formats.fields import Field, Fields, link_parts
from termloom.formats.statuses import field_kind
from termloom.formats.table.field_headings import Level
from termloom.formats.tbx_names import ELEMENTS, ID_TYPE, TRANSACTIONS, as_note

# Where TBX-Basic allows a field that may not stand at every level.
_LEVELS: dict[str, tuple[Level, ...]] = {
    names.SUBJECT_FIELD: ("concept",),
    names.IMAGE: ("concept",),
    names.CONTEXT: ("term",),
    names.DEFINITION: ("concept", "language"),
}
_PICKLISTS = {
    names.PART_OF_SPEECH: "noun verb adjective adverb properNoun other",
    names.GENDER: "masculine feminine neuter other",
    names.TERM_TYPE: "fullForm acronym abbreviation shortForm variant phrase",
    names.TERM_LOCATION: """checkBox comboBox comboBoxElement dialogBox groupBox informativeMessage
        interactiveMessage menuItem progressBar pushButton radioButton slider spinBox tab tableText textBox
        toolTip user-definedType""",
}
_TRANSACTION_OF = {name: kind for kind, both in TRANSACTIONS.items() for name in both}
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)?)?")


@dataclass(frozen=True)
class FieldWriter:
    # TBX-Basic allows only its own fields and values, so any other goes in a note.
    is_basic: bool
    # The XML id of each entry that is pointed at, by the name that points at it.
    entries: Mapping[str, str]

    def elements(self, fields: Fields, level: Level) -> list[str]:
        """A term's notes come first, as the schemas demand."""
        return sorted(self._grouped(fields, level), key=lambda element: not element.startswith("<termNote"))

    def parent(self, name: str) -> str:
        if self.is_basic:
            return _note(Field(PARENT, name))
        target = f' target="{self.entries[name]}"' if name in self.entries else ""
        return f'<descrip type="broaderConceptGeneric"{target}>{escape(name)}</descrip>'

    def _grouped(self, fields: Fields, level: Level) -> Iterator[str]:
        """A context or definition takes the source after it along, and a person the date."""
        waiting = list(reversed(fields))
        while waiting:
            field = waiting.pop()
            following = waiting[-1] if waiting else Field("", "")
            element = self._element(field, level)
            if kind := _transaction_of(field):
                is_partner = following.name != field.name and _transaction_of(following) == kind
                yield _transaction(kind, [field, waiting.pop()] if is_partner else [field])
            elif following.name == f"{field.name} {names.SOURCE}" and element.startswith("<descrip"):
                source = self._element(Field(names.SOURCE, waiting.pop().text), level)
                yield f"<descripGrp>{element}{source}</descripGrp>"
            else:
                yield element

    def _element(self, field: Field, level: Level) -> str:
        name, text = field
        label, address = link_parts(text)
        if name == names.CROSS_REFERENCE and address in self.entries and level != "language":
            return f'<ref type="crossReference" target="{self.entries[address]}">{escape(label)}</ref>'
        if name in ELEMENTS and self._allows(field, level):
            tag, kind = ELEMENTS[name]
            if tag == "xref":
                return f'<xref type="{kind}" target={quoteattr(address)}>{escape(label)}</xref>'
            return f'<{tag} type="{kind}">{escape(text)}</{tag}>'
        is_special = name == names.NOTE or name.lower() == ID_TYPE.lower() or field_kind(name)
        if self.is_basic or is_special:
            return _note(field)
        return f"<descrip type={quoteattr(name)}>{escape(text)}</descrip>"

    def _allows(self, field: Field, level: Level) -> bool:
        tag, _ = ELEMENTS[field.name]
        if tag == "xref" and not re.fullmatch(r"https?://\S+", link_parts(field.text)[1]):
            return False
        if tag == "termNote" and level != "term":
            return False
        is_listed = field.name not in _PICKLISTS or field.text in _PICKLISTS[field.name].split()
        return not self.is_basic or (is_listed and level in _LEVELS.get(field.name, (level,)))


def _note(field: Field) -> str:
    return f"<note>{escape(as_note(field))}</note>"


def _transaction_of(field: Field) -> str | None:
    kind = _TRANSACTION_OF.get(field.name)
    return kind if kind and (field.name == TRANSACTIONS[kind][0] or _DATE.fullmatch(field.text)) else None


def _transaction(kind: str, fields: list[Field]) -> str:
    parts = (
        f'<transacNote type="responsibility">{escape(text)}</transacNote>'
        if name == TRANSACTIONS[kind][0]
        else f"<date>{text}</date>"
        for name, text in fields
    )
    return f'<transacGrp><transac type="transactionType">{kind}</transac>{"".join(parts)}</transacGrp>'
