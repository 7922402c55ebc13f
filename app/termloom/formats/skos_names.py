"""The RDF properties that hold fields, for the reader and the writer alike."""

import re
from urllib.parse import quote, unquote

from termloom.formats import fields

SKOS, XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
OWL, RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
RDF, DCTERMS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://purl.org/dc/terms/"
# Of what our exports have to name: concepts without an IRI, and fields without a known property.
NAMESPACE = "urn:termloom:"
FIELDS = f"{NAMESPACE}field:"
# The field of a concept whose id is its notation.
IRI = "IRI"

# By a field's name, the property that has its text as a literal.
TEXTS = {
    fields.NOTE: SKOS + "note",
    "scope note": SKOS + "scopeNote",
    "editorial note": SKOS + "editorialNote",
    "history note": SKOS + "historyNote",
    "change note": SKOS + "changeNote",
    "example": SKOS + "example",
    "hidden label": SKOS + "hiddenLabel",
    fields.SUBJECT_FIELD: DCTERMS + "subject",
    fields.SOURCE: DCTERMS + "source",
    fields.CREATED_BY: DCTERMS + "creator",
    fields.CREATED_ON: DCTERMS + "created",
    fields.MODIFIED_ON: DCTERMS + "modified",
}
# The same, where its text is the address of something.
LINKS = {
    fields.CROSS_REFERENCE: SKOS + "related",
    "narrower concept": SKOS + "narrower",
    "exact match": SKOS + "exactMatch",
    "close match": SKOS + "closeMatch",
    "broad match": SKOS + "broadMatch",
    "narrow match": SKOS + "narrowMatch",
    "related match": SKOS + "relatedMatch",
    "top concept of": SKOS + "topConceptOf",
    fields.SCHEME: SKOS + "inScheme",
    fields.RDF_TYPE: RDF + "type",
    fields.LINK: RDFS + "seeAlso",
}

_NAMES = {iri: name for name, iri in (TEXTS | LINKS).items()}


def own_property(name: str) -> str:
    return FIELDS + quote(name, safe="")


def name_of(iri: str) -> str:
    """A property that we do not know is named by the end of its IRI."""
    if iri.startswith(FIELDS):
        return unquote(iri.removeprefix(FIELDS))
    return _NAMES.get(iri) or re.split("[#/:]", iri.rstrip("#/:"))[-1]
