"""The fields that are more than text: they name a parent, or say that a term is not translated."""

from termloom.formats import status_words
from termloom.formats.fields import Field, name_key, name_keys
from termloom.formats.statuses import field_kind, flag_value

# What readers and writers call them.
PARENT, DO_NOT_TRANSLATE = "parent", "do not translate"

_PARENT_NAMES = name_keys(
    """parent parents parentId parentIds parentCode parentTerm parentConcept parentConceptId parentUri is_a
    broader broaderId broaderTerm broaderTerms broaderConcept broaderConceptGeneric skos:broader subClassOf
    superordinateConcept superordinateConceptGeneric hypernym oberbegriff termeGénérique hyperonyme"""
)
_PHRASES = name_keys(status_words.DO_NOT_TRANSLATE)
_MARKS = _PHRASES | name_keys(status_words.UNTRANSLATABLE)
_OPPOSITES = name_keys("translate translatable translationNeeded")
_MAX_LENGTH = 30


def names_parent(name: str) -> bool:
    return name_key(name) in _PARENT_NAMES


def names_translatability(name: str) -> bool:
    return name_key(name) in _MARKS or name_key(name) in _OPPOSITES


def says_do_not_translate(text: str) -> bool:
    return len(text) <= _MAX_LENGTH and " " in text and name_key(text) in _PHRASES


def forbids_translation(field: Field) -> bool | None:
    """None if the field is about something else."""
    name, text = field
    if not names_translatability(name) and not field_kind(name):
        return says_do_not_translate(text) or None
    if names_translatability(name) and (flag := flag_value(text)) is not None:
        return flag == (name_key(name) in _MARKS)
    return name_key(text[:_MAX_LENGTH]) in _MARKS or None
