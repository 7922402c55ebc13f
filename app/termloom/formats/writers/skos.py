"""A SKOS concept scheme in Turtle."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from termloom.formats.field_meanings import DO_NOT_TRANSLATE
from termloom.formats.fields import BULK_NOTE, COLLECTION, CROSS_REFERENCE, Field, link_parts
from termloom.formats.skos_names import DCTERMS, IRI, LINKS, NAMESPACE, OWL, SKOS, TEXTS, XL, own_property
from termloom.formats.spool import Spool
from termloom.formats.writers import links
from termloom.formats.writers.records import Dictionary, ExportedConcept, ExportedTarget, Section

_PREFIXES = {"skos": SKOS, "skosxl": XL, "dcterms": DCTERMS, "owl": OWL}
_MATCHES = {"broader": "skos:broadMatch", "narrower": "skos:narrowMatch", "close": "skos:closeMatch"}

# Narrower than the grammar of IRIs, by which "HP:0000001" would be one. Any other id is a notation.
_PART = r"(?:[\w\-.~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*"
_IRI = re.compile(rf"(?:https?://[\w\-.]+(?::[0-9]+)?(?=[/?#]|$)|urn:(?!termloom:|/)){_PART}(?:#{_PART})?")


def write(dictionary: Dictionary) -> Iterator[bytes]:
    records = Spool(dictionary.records, in_memory=0)
    scheme = _Scheme(NAMESPACE + dictionary.slug, records)
    prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
    title = f"dcterms:title {_literal(dictionary.name)}"
    yield (prefixes + _paragraph([f"<{scheme.iri}> a skos:ConceptScheme", title])).encode()
    for record in records:
        yield scheme.concept(record, record.sections(dictionary.all_languages)).encode()


class _Scheme:
    def __init__(self, iri: str, records: Iterable[ExportedConcept]) -> None:
        self.iri = iri
        # An IRI that several concepts claim would make one of them all.
        self._claims = Counter(iri for record in records for iri in _claimed(record))
        self._iris = links.addresses(records, self._iri_of)
        self._children: dict[str, list[str]] = defaultdict(list)
        for record in records if self._iris else ():
            for parent in filter(None, map(self._iris.get, record.parents)):
                self._children[parent].append(self._iri_of(record))

    def concept(self, record: ExportedConcept, sections: list[Section]) -> str:
        iri = self._iri_of(record)
        statements = [f"<{iri}> a skos:Concept", f"skos:inScheme <{self.iri}>"]
        if record.id and record.id != iri:
            statements.append(f"skos:notation {_literal(record.id)}")
        for section in sections:
            statements += _language(section)
        statements += [f"skos:broader {self._pointer(name)}" for name in record.parents]
        statements += [f"skos:narrower <{child}>" for child in self._children.get(iri, ())]
        if record.do_not_translate:
            statements.append(_text(Field(DO_NOT_TRANSLATE, "yes")))
        collections = []
        for field in record.fields:
            label, address = link_parts(field.text)
            if field.name == COLLECTION and _IRI.fullmatch(address):
                named = [f"skos:prefLabel {_literal(label)}"] if label != address else []
                collections.append([f"<{address}> a skos:Collection", *named, f"skos:member <{iri}>"])
            elif field.name == CROSS_REFERENCE and field.text in self._iris:
                statements.append(f"skos:related {self._pointer(field.text)}")
            elif field != (IRI, iri):
                statements.append(_field(field))
        return "".join(map(_paragraph, [statements, *collections]))

    def _iri_of(self, record: ExportedConcept) -> str:
        own = (iri for iri in _claimed(record) if iri == record.id or self._claims[iri] == 1)
        return next(own, f"{self.iri}:{record.key}")

    def _pointer(self, name: str) -> str:
        if name in self._iris or _IRI.fullmatch(name):
            return f"<{self._iris.get(name, name)}>"
        return f"[ skos:notation {_literal(name)} ]"


def _claimed(record: ExportedConcept) -> list[str]:
    """Its id, or the IRI that it had beside its id in the file that it came from."""
    names = [record.id, *(text for name, text in record.fields if name == IRI)] if record.id else []
    return [name for name in names if _IRI.fullmatch(name)]


def _language(section: Section) -> Iterator[str]:
    language = section.language
    for place, term in enumerate(section.terms):
        kind = "altLabel" if place else "prefLabel"
        yield f"skos:{kind} {_literal(term.text)}@{language}"
        if term.fields:
            yield _label(kind, term, language)
        if term.in_bulk:
            yield f"skos:editorialNote {_literal(f'{BULK_NOTE}: {term.text}')}"
    for term in section.forbidden:
        yield f"skos:hiddenLabel {_literal(term.text)}@{language}"
        yield _label("hiddenLabel", term, language, "owl:deprecated true")
    if section.definition:
        yield f"skos:definition {_literal(section.definition)}@{language}"
    for field in section.fields:
        yield f"{_text(field)}@{language}"
    # A near match names another concept, and so is no label of this one.
    for each in section.near_matches:
        yield f"{_MATCHES[str(each.relation)]} [ skos:prefLabel {_literal(each.text)}@{language} ]"


def _label(kind: str, term: ExportedTarget, language: str, *marks: str) -> str:
    """Only in SKOS-XL is a label a thing of which more can be said."""
    form = f"skosxl:literalForm {_literal(term.text)}@{language}"
    return f"skosxl:{kind} [ {' ; '.join(['a skosxl:Label', form, *marks, *map(_field, term.fields)])} ]"


def _field(field: Field) -> str:
    is_link = field.name in LINKS and _IRI.fullmatch(field.text)
    return f"{_short(LINKS[field.name])} <{field.text}>" if is_link else _text(field)


def _text(field: Field) -> str:
    return f"{_short(TEXTS.get(field.name) or own_property(field.name))} {_literal(field.text)}"


def _short(iri: str) -> str:
    prefixed = (
        f"{name}:{iri.removeprefix(start)}" for name, start in _PREFIXES.items() if iri.startswith(start)
    )
    return next(prefixed, f"<{iri}>")


def _paragraph(statements: list[str]) -> str:
    return "\n" + " ;\n  ".join(statements) + " .\n"


def _literal(text: str) -> str:
    # Every JSON string is also a Turtle string.
    return json.dumps(text, ensure_ascii=False)
