"""A SKOS concept scheme in Turtle."""

import json
import re
from collections.abc import Iterator, Sequence

from termloom.formats.writers.omissions import Omissions
from termloom.formats.writers.records import BULK_NOTE, Dictionary, ExportedConcept

NAMESPACE = "urn:termloom:"

_MATCHES = {"broader": "skos:broadMatch", "narrower": "skos:narrowMatch", "close": "skos:closeMatch"}

# Narrower than the grammar of IRIs, by which "HP:0000001" would be one. Any other id is a notation.
_PART = r"(?:[\w\-.~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*"
_IRI = re.compile(rf"(?:https?://[\w\-.]+(?::[0-9]+)?(?=[/?#]|$)|urn:(?!termloom:|/)){_PART}(?:#{_PART})?")


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept:
    omissions.add_kept_mark(record)
    omissions.add_further_definitions(record)
    return record


def write(dictionary: Dictionary) -> Iterator[bytes]:
    source, target = dictionary.languages
    scheme = NAMESPACE + dictionary.slug
    yield (
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        "@prefix dcterms: <http://purl.org/dc/terms/> .\n\n"
        f"<{scheme}> a skos:ConceptScheme ;\n  dcterms:title {_literal(dictionary.name)} .\n"
    ).encode()
    for record in dictionary.records:
        iri = record.id if record.id and _IRI.fullmatch(record.id) else f"{scheme}:{record.key}"
        statements = [f"<{iri}> a skos:Concept", f"skos:inScheme <{scheme}>"]
        if record.id and record.id != iri:
            statements.append(f"skos:notation {_literal(record.id)}")
        statements += _language(source, record.sources, record.definition)
        statements += _language(target, record.targets, record.target_definition)
        statements += _reservations(target, record)
        yield ("\n" + " ;\n  ".join(statements) + " .\n").encode()


def _language(language: str, terms: Sequence[str], definition: str | None) -> Iterator[str]:
    for place, text in enumerate(terms):
        yield f"skos:{'altLabel' if place else 'prefLabel'} {_literal(text)}@{language}"
    if definition:
        yield f"skos:definition {_literal(definition)}@{language}"


def _reservations(language: str, record: ExportedConcept) -> Iterator[str]:
    for each in record.translations:
        if each.in_bulk:
            yield f"skos:editorialNote {_literal(f'{BULK_NOTE}: {each.text}')}"
    # A near match names another concept, and so is no label of this one.
    for each in record.near_matches:
        yield f"{_MATCHES[str(each.relation)]} [ skos:prefLabel {_literal(each.text)}@{language} ]"


def _literal(text: str) -> str:
    # Every JSON string is also a Turtle string.
    return json.dumps(text, ensure_ascii=False)
