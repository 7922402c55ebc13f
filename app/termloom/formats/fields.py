"""What a termbase says about a concept, a language or a term, beyond its terms and its definition."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple


class Field(NamedTuple):
    """A name may come more than once."""

    name: str
    text: str


Fields = tuple[Field, ...]

# TBX-Basic's fields have these names, whichever format they come from. Any other keeps the name it has.
SUBJECT_FIELD = "subject field"
NOTE = "note"
SOURCE = "source"
# Only a further one is a field: an entry has its own place for the first in each language.
DEFINITION = "definition"
DEFINITION_SOURCE = "definition source"
CONTEXT = "context"
CONTEXT_SOURCE = "context source"
PART_OF_SPEECH = "part of speech"
GENDER = "gender"
TERM_TYPE = "term type"
GEOGRAPHICAL_USAGE = "geographical usage"
TERM_LOCATION = "term location"
CUSTOMER = "customer"
PROJECT = "project"
CROSS_REFERENCE = "cross reference"
LINK = "link"
IMAGE = "image"
CREATED_BY, CREATED_ON = "created by", "created on"
MODIFIED_BY, MODIFIED_ON = "modified by", "modified on"
SCHEME, RDF_TYPE, COLLECTION = "concept scheme", "RDF type", "collection"
# For formats that mark a pair that was accepted in bulk in a note or a comment.
BULK_NOTE = "Accepted in bulk"
# On a forbidden term that was once the right one.
SUPERSEDED = Field("reason", "superseded")

# The names to offer when someone adds a field.
CONCEPT_NAMES = SUBJECT_FIELD, NOTE, SOURCE, CUSTOMER, PROJECT, CROSS_REFERENCE, LINK, IMAGE
TERM_NAMES = PART_OF_SPEECH, GENDER, TERM_TYPE, CONTEXT, NOTE, SOURCE, GEOGRAPHICAL_USAGE, TERM_LOCATION
# They are kept, but help nobody to choose a translation.
BOOKKEEPING_NAMES = CREATED_BY, CREATED_ON, MODIFIED_BY, MODIFIED_ON, SCHEME, RDF_TYPE
# Nor do these, which only point elsewhere, or file a concept within an ontology.
REFERENCE_NAMES = (
    *BOOKKEEPING_NAMES,
    *(SOURCE, DEFINITION_SOURCE, CONTEXT_SOURCE, CROSS_REFERENCE, LINK, IMAGE),
    *("namespace", "subset", "alt_id", "xref", "property_value"),
)
# These help most.
DECIDING_NAMES = SUBJECT_FIELD, PART_OF_SPEECH, CONTEXT, NOTE

MAX_NAME_LENGTH = 100

_LINK = re.compile(r"(?:(.*) )?<([^<>]+)>")


def link_text(label: str, address: str) -> str:
    """The text of a field that points somewhere, such as "A diagram <https://example.org/a.png>"."""
    label, address = label.strip(), address.strip()
    return f"{label} <{address}>" if label and address and label != address else address or label


def link_parts(text: str) -> tuple[str, str]:
    """The label and the address. A bare address is its own label."""
    found = _LINK.fullmatch(text)
    return (found[1], found[2]) if found and found[1] else (text, text)


def field_name(name: str) -> str:
    """The fixed name of one of TBX-Basic's fields, however a file spells it. Any other name stays."""
    return _FIXED_NAMES.get(name_key(name), name)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Case, accents and all that parts words do not count."""
    return "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if each.isalnum())


def name_keys(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split()))


_SPELLINGS = {
    SUBJECT_FIELD: "subject domain domaine fachgebiet sachgebiet dominio",
    NOTE: "notes comment comments remark remarks remarque commentaire anmerkung bemerkung kommentar nota",
    SOURCE: "sources quelle fuente fonte",
    DEFINITION: "définition definizione definición definição definitie definicja",
    DEFINITION_SOURCE: "sourceOfDefinition definitionsquelle quelleDefinition fonteDefinizione",
    CONTEXT: "contexts contexte kontext contesto contexto",
    CONTEXT_SOURCE: "sourceOfContext kontextquelle quelleKontext fonteContesto",
    PART_OF_SPEECH: """pos wordClass grammaticalCategory wortart catégorieGrammaticale categoríaGramatical
        categoriaGrammaticale""",
    GENDER: "grammaticalGender",
    TERM_TYPE: "benennungstyp",
    GEOGRAPHICAL_USAGE: "",
    TERM_LOCATION: "",
    CUSTOMER: "customerSubset client kunde",
    PROJECT: "projectSubset projekt projet",
    CROSS_REFERENCE: "",
    LINK: "externalCrossReference",
    IMAGE: "xGraphic",
    CREATED_BY: "creator",
    CREATED_ON: "created creationDate createdAt",
    MODIFIED_BY: "lastModifiedBy",
    MODIFIED_ON: "modified lastModified modificationDate modifiedAt",
}
_FIXED_NAMES = {
    key: name for name, others in _SPELLINGS.items() for key in (name_key(name), *name_keys(others))
}
