"""Read a SKOS thesaurus or an OWL ontology, in Turtle or RDF/XML."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from termloom.formats.decoding import open_text
from termloom.formats.field_meanings import PARENT
from termloom.formats.fields import BULK_NOTE, COLLECTION, CROSS_REFERENCE, RDF_TYPE, SCHEME, Field, link_text
from termloom.formats.language_choice import UNNAMED
from termloom.formats.omissions import Omissions
from termloom.formats.options import ReadOptions
from termloom.formats.readers.rdf import BASE, statements
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.skos_names import IRI, LINKS, NAMESPACE, OWL, RDF, RDFS, SKOS, XL, name_of
from termloom.formats.statuses import ADMITTED, DEPRECATED, PREFERRED, UNMARKED, ranked
from termloom.formats.text import excerpt

_PROPERTIES = {
    **{
        SKOS + name: name for name in ("prefLabel", "altLabel", "definition", "notation", "broader", "member")
    },
    **{XL + name: name for name in ("prefLabel", "altLabel", "literalForm")},
    XL + "hiddenLabel": "hiddenLabel",
    RDFS + "subClassOf": "broader",
    RDFS + "label": "label",
    OWL + "deprecated": "deprecated",
    RDF + "type": "type",
    RDF + "value": "literalForm",
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym": "altLabel",
    "http://purl.obolibrary.org/obo/IAO_0000115": "definition",
}
_CONCEPTS = {SKOS + "Concept", OWL + "Class", RDFS + "Class"}
# These have labels too, but are no concepts.
_OTHER_THINGS = (
    *(SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(
        OWL + name
        for name in ("Ontology", "Axiom", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")
    ),
    RDF + "Property",
    XL + "Label",
)
_LABELS = {"prefLabel": PREFERRED, "label": UNMARKED, "altLabel": ADMITTED, "formerLabel": DEPRECATED}
_NARROWER = SKOS + "narrower"
# Blank nodes, and the concepts that our export has to name.
_NO_IDS = ("_:", NAMESPACE)

# In SKOS-XL a label is a thing of its own, which holds the text and may itself be deprecated.
_RESOLVE_LABELS = """
    INSERT INTO fact
    SELECT link.subject, iif(ban.subject IS NULL, link.property, 'formerLabel'), form.language, form.value,
        link.value
    FROM fact link
    JOIN fact form ON form.subject = link.value AND form.property = 'literalForm'
    LEFT JOIN fact ban ON ban.subject = link.value AND ban.property = 'deprecated'
        AND ban.value IN ('true', '1')
    WHERE link.language IS NULL
        AND link.property IN ('prefLabel', 'altLabel', 'hiddenLabel', 'label', 'definition')
    ORDER BY link.rowid
"""
# A link to a narrower concept that the file describes, or to a collection's member, is turned round.
_TURN_LINKS = f"""
    INSERT INTO fact
    SELECT value, iif(property = 'member', 'memberOf', 'broader'), NULL, subject, NULL FROM fact link
    WHERE property IN ('member', '{_NARROWER}') AND EXISTS (SELECT 1 FROM fact WHERE subject = link.value)
"""
_DROP_TURNED = f"""
    DELETE FROM fact AS link
    WHERE property IN ('member', '{_NARROWER}') AND EXISTS (SELECT 1 FROM fact WHERE subject = link.value)
"""
_SHARED_NOTATIONS = (
    "SELECT value FROM fact WHERE property = 'notation' GROUP BY value HAVING count(DISTINCT subject) > 1"
)


class Triple(NamedTuple):
    subject: str
    # Its name in `_PROPERTIES`, or else its IRI.
    property: str
    # None where the value is another subject.
    language: str | None
    value: str
    # The subject that held the text, if that was not the concept itself.
    holder: str | None = None


def read_skos(path: Path, options: ReadOptions) -> RawFile:
    file, left_out = open_text(path, options), Omissions()
    return RawFile("skos", file.encoding, _entries(statements(file), left_out), left_out=left_out)


def _entries(quads: Iterable[Quad], left_out: Omissions) -> Iterator[Entry]:
    """Statements come in any order, so they are grouped in a temporary database, on disk."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE fact (subject, property, language, value, holder)")
        database.executemany("INSERT INTO fact VALUES (?, ?, ?, ?, ?)", _facts(quads))
        database.execute("CREATE INDEX by_subject ON fact (subject, property)")
        for statement in _RESOLVE_LABELS, _TURN_LINKS, _DROP_TURNED:
            database.execute(statement)
        graph = _Graph(database, left_out)
        types = {name for (name,) in database.execute("SELECT value FROM fact WHERE property = 'type'")}
        in_order = database.execute(
            "SELECT * FROM fact ORDER BY min(rowid) OVER (PARTITION BY subject), rowid"
        )
        for subject, group in groupby(map(Triple._make, in_order), key=itemgetter(0)):
            facts = list(group)
            if _is_concept(facts, bool(types & _CONCEPTS)) and any(_is_label(fact) for fact in facts):
                yield graph.entry(subject, facts)
            elif not subject.startswith(NAMESPACE) and all(fact.property != "literalForm" for fact in facts):
                said = sum(fact.property not in ("type", "notation") for fact in facts)
                left_out.add("Statements about other things than concepts", said, "they belong to no term")


def _facts(quads: Iterable[Quad]) -> Iterator[Triple]:
    for quad in quads:
        name, value = _PROPERTIES.get(quad.predicate.value, quad.predicate.value), quad.object
        if isinstance(value, Literal):
            yield Triple(_name(quad.subject), name, value.language or UNNAMED, value.value)
        else:
            yield Triple(_name(quad.subject), name, None, _name(value))


def _is_label(fact: Triple) -> bool:
    return fact.property in _LABELS and fact.language is not None


def _name(node: object) -> str:
    return node.value.removeprefix(BASE) if isinstance(node, NamedNode) else str(node)


def _is_concept(facts: list[Triple], file_declares_concepts: bool) -> bool:
    """Anything may have an `rdfs:label`: a file's publisher, or its licence."""
    types = {fact.value for fact in facts if fact.property == "type"}
    if not types.isdisjoint(_OTHER_THINGS):
        return False
    has_labels = any(fact.property in ("prefLabel", "altLabel") for fact in facts)
    return has_labels or not file_declares_concepts or bool(types & {*_CONCEPTS, OWL + "NamedIndividual"})


class _Graph:
    def __init__(self, database: sqlite3.Connection, left_out: Omissions) -> None:
        self.database, self.left_out = database, left_out
        # A notation is unique only within its scheme.
        self.shared_notations = {notation for (notation,) in database.execute(_SHARED_NOTATIONS)}

    def entry(self, subject: str, facts: list[Triple]) -> Entry:
        own_id = self._id(subject, facts)
        definitions: dict[str, str] = {}
        fields: list[Field] = []
        by_language: dict[str, list[Field]] = defaultdict(list)
        forbidden = {(fact.language, fact.value) for fact in facts if fact.property == "formerLabel"}
        for fact in facts:
            language = fact.language
            if fact.property == "definition" and language and language not in definitions:
                definitions[language] = fact.value
            elif fact.property == "notation" and fact.value == own_id:
                fields += [] if subject.startswith(_NO_IDS) else [Field(IRI, subject)]
            elif (language, fact.value) not in forbidden and (field := self._field(fact)):
                (fields if language in (None, UNNAMED) else by_language[str(language)]).append(field)
        return Entry(
            f"concept {subject[:200]}",
            own_id,
            self._terms(facts),
            definitions,
            fields=tuple(fields),
            language_fields={language: tuple(each) for language, each in by_language.items()},
            key=_key(subject),
        )

    def _id(self, subject: str, facts: Iterable[Triple]) -> str | None:
        notations = (fact.value for fact in facts if fact.property == "notation" and fact.language)
        notation = next((each for each in notations if each not in self.shared_notations), None)
        return notation or (None if subject.startswith(_NO_IDS) else subject)

    def _terms(self, facts: list[Triple]) -> list[EntryTerm]:
        named = {fact.language for fact in facts if fact.property == "prefLabel"}
        is_deprecated = any(f.property == "deprecated" and f.value.strip() in ("true", "1") for f in facts)
        terms, fields = [], []
        for name, standing in _LABELS.items():
            for fact in facts:
                if fact.property != name or not fact.language:
                    continue
                if name == "label" and fact.language in named:
                    is_new = all(f.value != fact.value for f in facts if f.property == "prefLabel")
                    self.left_out.add("rdfs:label values", is_new, "the concept has a preferred label")
                    continue
                terms.append((fact.language, fact.value, DEPRECATED if is_deprecated else standing))
                fields.append(tuple(filter(None, map(self._field, self._about(fact.holder)))))
        return ranked(terms, fields)

    def _about(self, subject: str | None) -> list[Triple]:
        query = "SELECT * FROM fact WHERE subject = ? ORDER BY rowid"
        return list(map(Triple._make, self.database.execute(query, [subject]))) if subject else []

    def _names_of(self, subject: str) -> list[Triple]:
        query = "SELECT * FROM fact WHERE subject = ? AND property IN ('notation', 'prefLabel', 'label')"
        return list(map(Triple._make, self.database.execute(query, [subject])))

    def _field(self, fact: Triple) -> Field | None:
        name, value = fact.property, fact.value
        if name == "type":
            is_plain = value in _CONCEPTS or value in _OTHER_THINGS or value.startswith(_NO_IDS)
            return None if is_plain else Field(RDF_TYPE, value)
        if name in ("deprecated", "literalForm") or name in _LABELS:
            return None
        if fact.language:
            is_ours = value.startswith(f"{BULK_NOTE}: ")
            return (
                None if is_ours else Field("hidden label" if name == "hiddenLabel" else name_of(name), value)
            )
        if name in ("definition", "hiddenLabel") or (name == LINKS[SCHEME] and value.startswith(NAMESPACE)):
            # The text that it leads to is another fact, and our own scheme is named anew in each export.
            return None
        if name == "memberOf":
            labels = (each.value for each in self._names_of(value) if _is_label(each))
            return Field(COLLECTION, link_text(next(labels, ""), "" if value.startswith("_:") else value))
        if name in ("broader", LINKS[CROSS_REFERENCE]) and (target := self._target(value)):
            return Field(PARENT if name == "broader" else CROSS_REFERENCE, target)
        if value.startswith("_:"):
            self.left_out.add(
                f"Values of {excerpt(name_of(name))}", 1, "they are neither text nor an address"
            )
            return None
        return None if value == OWL + "Thing" else Field(name_of(name), value)

    def _target(self, subject: str) -> str | None:
        """The id or the key of a concept that is linked to. A restriction has neither."""
        if subject == OWL + "Thing":
            return None
        facts = self._names_of(subject)
        is_named = not subject.startswith("_:") or any(map(_is_label, facts))
        return self._id(subject, facts) or (_key(subject) if is_named else None)


def _key(subject: str) -> str:
    return subject.rpartition(":")[2] if subject.startswith(NAMESPACE) else subject
