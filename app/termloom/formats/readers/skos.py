"""Read a SKOS thesaurus or an OWL ontology, in Turtle or RDF/XML."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad

from termloom.formats.decoding import open_text
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.readers.rdf import BASE, statements
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry
from termloom.formats.statuses import ADMITTED, DEPRECATED, PREFERRED, UNMARKED, ranked

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_OWL, _RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_PROPERTIES = {
    **{_SKOS + name: name for name in ("prefLabel", "altLabel", "definition", "notation")},
    **{_XL + name: name for name in ("prefLabel", "altLabel", "literalForm")},
    _RDFS + "label": "label",
    _OWL + "deprecated": "deprecated",
    _RDF + "type": "type",
    _RDF + "value": "literalForm",
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym": "altLabel",
    "http://purl.obolibrary.org/obo/IAO_0000115": "definition",
}
_CONCEPTS = {_SKOS + "Concept", _OWL + "Class", _RDFS + "Class"}
# These have labels too, but are no concepts.
_OTHER_THINGS = (
    *(_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(
        _OWL + name
        for name in ("Ontology", "Axiom", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")
    ),
    _RDF + "Property",
    _XL + "Label",
)
# Blank nodes, and the concepts that our export has to name.
_NO_IDS = ("_:", "urn:termloom:")

# In SKOS-XL a label is a thing of its own, which holds the text and may itself be deprecated.
_RESOLVE_LABELS = """
    INSERT INTO fact
    SELECT link.subject, iif(ban.subject IS NULL, link.property, 'formerLabel'), form.language, form.value
    FROM fact link
    JOIN fact form ON form.subject = link.value AND form.property = 'literalForm'
    LEFT JOIN fact ban ON ban.subject = link.value AND ban.property = 'deprecated'
        AND ban.value IN ('true', '1')
    WHERE link.language IS NULL AND link.property != 'type'
    ORDER BY link.rowid
"""
_SHARED_NOTATIONS = (
    "SELECT value FROM fact WHERE property = 'notation' GROUP BY value HAVING count(DISTINCT subject) > 1"
)

# Subject, property, language and value. The language is None where the value is another subject.
Fact = tuple[str, str, str | None, str]


def read_skos(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("skos", file.encoding, _entries(statements(file)))


def _entries(quads: Iterable[Quad]) -> Iterator[Entry]:
    """Statements come in any order, so they are grouped in a temporary database, on disk."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE fact (subject, property, language, value)")
        database.executemany("INSERT INTO fact VALUES (?, ?, ?, ?)", _facts(quads))
        database.execute("CREATE INDEX by_subject ON fact (subject, property)")
        database.execute(_RESOLVE_LABELS)
        # A notation is unique only within its scheme.
        shared = {notation for (notation,) in database.execute(_SHARED_NOTATIONS)}
        types = {name for (name,) in database.execute("SELECT value FROM fact WHERE property = 'type'")}
        in_order = database.execute(
            "SELECT * FROM fact ORDER BY min(rowid) OVER (PARTITION BY subject), rowid"
        )
        for subject, group in groupby(in_order, key=itemgetter(0)):
            facts = list(group)
            if (
                _is_concept(facts, bool(types & _CONCEPTS))
                and (entry := _entry(subject, facts, shared)).terms
            ):
                yield entry


def _facts(quads: Iterable[Quad]) -> Iterator[Fact]:
    for quad in quads:
        if name := _PROPERTIES.get(quad.predicate.value):
            value = quad.object
            if isinstance(value, Literal):
                yield _name(quad.subject), name, value.language or UNNAMED, value.value
            else:
                yield _name(quad.subject), name, None, _name(value)


def _name(node: object) -> str:
    return node.value.removeprefix(BASE) if isinstance(node, NamedNode) else str(node)


def _is_concept(facts: list[Fact], file_declares_concepts: bool) -> bool:
    """Anything may have an `rdfs:label`: a file's publisher, or its licence."""
    types = {value for _, name, _, value in facts if name == "type"}
    if not types.isdisjoint(_OTHER_THINGS):
        return False
    has_labels = any(name in ("prefLabel", "altLabel") for _, name, _, _ in facts)
    return has_labels or not file_declares_concepts or bool(types & {*_CONCEPTS, _OWL + "NamedIndividual"})


def _entry(subject: str, facts: list[Fact], shared_notations: set[str]) -> Entry:
    def texts(wanted: str) -> list[tuple[str, str]]:
        return [(language, value) for _, name, language, value in facts if name == wanted and language]

    named = {language for language, _ in texts("prefLabel")}
    terms = [
        *((*label, PREFERRED) for label in texts("prefLabel")),
        *((*label, UNMARKED) for label in texts("label") if label[0] not in named),
        *((*label, ADMITTED) for label in texts("altLabel")),
        *((*label, DEPRECATED) for label in texts("formerLabel")),
    ]
    if any(value.strip() in ("true", "1") for _, value in texts("deprecated")):
        terms = [(language, text, DEPRECATED) for language, text, _ in terms]
    notation = next((value for _, value in texts("notation") if value not in shared_notations), None)
    own_id = notation or (None if subject.startswith(_NO_IDS) else subject)
    return Entry(f"concept {subject[:200]}", own_id, ranked(terms), dict(reversed(texts("definition"))))
