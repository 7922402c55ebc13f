"""Where TBX-Basic keeps each of its fields, for the reader and the writer alike."""

import re

from termloom.formats import fields
from termloom.formats.fields import BULK_NOTE, Field

ID_TYPE, ID_NOTE = "conceptIdentifier", "Concept identifier: "
NEAR_MATCH_NOTE = "Near match in "

# By a field's name, its element and its type.
ELEMENTS = {
    fields.SUBJECT_FIELD: ("descrip", "subjectField"),
    fields.CONTEXT: ("descrip", "context"),
    fields.DEFINITION: ("descrip", "definition"),
    fields.SOURCE: ("admin", "source"),
    fields.CUSTOMER: ("admin", "customerSubset"),
    fields.PROJECT: ("admin", "projectSubset"),
    fields.PART_OF_SPEECH: ("termNote", "partOfSpeech"),
    fields.GENDER: ("termNote", "grammaticalGender"),
    fields.TERM_TYPE: ("termNote", "termType"),
    fields.GEOGRAPHICAL_USAGE: ("termNote", "geographicalUsage"),
    fields.TERM_LOCATION: ("termNote", "termLocation"),
    fields.LINK: ("xref", "externalCrossReference"),
    fields.IMAGE: ("xref", "xGraphic"),
}
# By the type of a transaction, the names of its person and its date.
TRANSACTIONS = {
    "origination": (fields.CREATED_BY, fields.CREATED_ON),
    "modification": (fields.MODIFIED_BY, fields.MODIFIED_ON),
}

_NAMED_NOTE = re.compile(r"\[((?:[^\]]|\]\])+)\] (.+)", re.DOTALL)


def as_note(field: Field) -> str:
    """TBX-Basic allows no field of another name, so ours go in a note, as "[register] formal"."""
    if field.name == fields.NOTE and not field.text.startswith(("[", ID_NOTE, NEAR_MATCH_NOTE, BULK_NOTE)):
        return field.text
    return f"[{field.name.replace(']', ']]')}] {field.text}"


def from_note(text: str) -> Field:
    found = _NAMED_NOTE.fullmatch(text)
    return Field(found[1].replace("]]", "]"), found[2]) if found else Field(fields.NOTE, text)
