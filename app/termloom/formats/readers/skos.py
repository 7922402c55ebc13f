"""Read a SKOS thesaurus, in Turtle or RDF/XML."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad

from termloom.formats.decoding import declared_encoding_of
from termloom.formats.options import ReadOptions
from termloom.formats.readers.language_choice import UNNAMED
from termloom.formats.readers.rdf import BASE, statements
from termloom.formats.readers.tagged import TaggedReading
from termloom.formats.records import Entry, EntryTerm, Status

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_PROPERTIES = {
    **{_SKOS + name: name for name in ("prefLabel", "altLabel", "definition", "notation")},
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
}
_LABELS: dict[str, Status] = {"prefLabel": "preferred", "altLabel": "admitted"}
# These have labels too, but are no concepts.
_GROUPINGS = {_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")}
# Blank nodes, and the concepts that our export has to name.
_NO_IDS = ("_:", "urn:termloom:")
_PREVIEW_STATEMENTS = 50_000

# Subject, property, language and value.
Fact = tuple[str, str, str, str]


def read_skos(path: Path, options: ReadOptions) -> TaggedReading:
    encoding = declared_encoding_of(path, options)
    return TaggedReading(
        "skos",
        options,
        encoding,
        lambda: _entries(statements(path, encoding)),
        preview=lambda: _entries(islice(statements(path, encoding), _PREVIEW_STATEMENTS)),
    )


def _entries(quads: Iterable[Quad]) -> Iterator[Entry]:
    """Statements come in any order, so they are grouped in a temporary database, on disk."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE fact (subject, property, language, value)")
        database.executemany("INSERT INTO fact VALUES (?, ?, ?, ?)", _facts(quads))
        in_order = database.execute(
            "SELECT * FROM fact ORDER BY min(rowid) OVER (PARTITION BY subject), rowid"
        )
        for subject, facts in groupby(in_order, key=itemgetter(0)):
            if entry := _entry(subject, list(facts)):
                yield entry


def _facts(quads: Iterable[Quad]) -> Iterator[Fact]:
    for quad in quads:
        if name := _PROPERTIES.get(quad.predicate.value):
            node, value = quad.subject, quad.object
            subject = node.value.removeprefix(BASE) if isinstance(node, NamedNode) else str(node)
            if isinstance(value, Literal):
                yield subject, name, value.language or UNNAMED, value.value
            elif name == "type" and isinstance(value, NamedNode) and value.value in _GROUPINGS:
                yield subject, "grouping", UNNAMED, value.value


def _entry(subject: str, facts: list[Fact]) -> Entry | None:
    first = {name: value for _, name, _, value in reversed(facts)}
    is_deprecated = first.get("deprecated", "").strip() in ("true", "1")
    terms = [
        EntryTerm(language, value, "deprecated" if is_deprecated else status)
        for label, status in _LABELS.items()
        for _, name, language, value in facts
        if name == label
    ]
    if not terms or "grouping" in first:
        return None
    definitions = {language: value for _, name, language, value in reversed(facts) if name == "definition"}
    own_id = first.get("notation") or (None if subject.startswith(_NO_IDS) else subject)
    return Entry(f"concept {subject[:200]}", own_id, terms, definitions)
