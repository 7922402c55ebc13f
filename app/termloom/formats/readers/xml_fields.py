"""Read the fields of TBX and MultiTerm XML, which group them alike."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from termloom.formats.field_meanings import names_parent
from termloom.formats.fields import CROSS_REFERENCE, LINK, NOTE, SOURCE, Field, field_name, link_text
from termloom.formats.readers.xml_stream import text_of
from termloom.formats.tbx_names import TRANSACTIONS

_UNTYPED_NAMES = {"descrip": NOTE, "admin": NOTE, "termNote": NOTE, "ref": CROSS_REFERENCE, "xref": LINK}
_TRANSACTION_TYPES = TRANSACTIONS | {"creation": TRANSACTIONS["origination"]}


def fields_in(elements: Iterable[Element]) -> Iterator[Field]:
    for element in elements:
        if element.tag == "transacGrp":
            yield from _transaction(element)
        elif element.tag in ("termGrp", "termCompList"):
            yield from fields_in(element)
        elif element.tag.endswith("Grp"):
            yield from _group(element)
        elif element.tag != "term":
            yield _field(element)


def _group(group: Element) -> Iterator[Field]:
    """A source within a group is that of the group's first field."""
    members = fields_in(group)
    if first := next(members, None):
        yield first
        for name, text in members:
            yield Field(f"{field_name(first.name)} {SOURCE}" if field_name(name) == SOURCE else name, text)


def _field(element: Element) -> Field:
    """The dca style names a field in its `type`, and the dct style in its tag."""
    name = element.get("type") or _UNTYPED_NAMES.get(element.tag, element.tag)
    text, target = text_of(element), element.get("target", "")
    if names_parent(name):
        return Field(name, target or text)
    for link in element.iterfind("xref[@Ulink]"):
        target = target or ("" if link.attrib["Ulink"] in text else link.attrib["Ulink"])
    return Field(name, link_text(text, target))


def _transaction(group: Element) -> Iterator[Field]:
    kind, people, dates, others = "modification", [], [], []
    for element in group:
        name = element.get("type", element.tag)
        if name in ("transactionType", "terminologyManagementTransactions"):
            kind = text_of(element).strip()
        elif element.tag == "transac":
            # MultiTerm has the kind as the type, and the person as the text.
            kind = name
            people.append(text_of(element))
        elif name == "responsibility":
            people.append(text_of(element).strip() or element.get("target", ""))
        elif name == "date":
            dates.append(text_of(element))
        else:
            others.append(element)
    by, on = _TRANSACTION_TYPES.get(kind, (f"{kind} by", f"{kind} on"))
    yield from (Field(by, person) for person in people)
    yield from (Field(on, date) for date in dates)
    yield from fields_in(others)
