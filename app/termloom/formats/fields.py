"""What a termbase says about a concept, a language or a term, beyond its terms and its definition."""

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

# The names to offer when someone adds a field.
CONCEPT_NAMES = SUBJECT_FIELD, NOTE, SOURCE, CUSTOMER, PROJECT, CROSS_REFERENCE, LINK, IMAGE
TERM_NAMES = PART_OF_SPEECH, GENDER, TERM_TYPE, CONTEXT, NOTE, SOURCE, GEOGRAPHICAL_USAGE, TERM_LOCATION
# They are kept, but help nobody to choose a translation.
BOOKKEEPING_NAMES = CREATED_BY, CREATED_ON, MODIFIED_BY, MODIFIED_ON

MAX_NAME_LENGTH = 100
