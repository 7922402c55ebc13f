"""What a column's name says about its content."""

import re
from dataclasses import dataclass
from typing import Literal

from termloom.formats.languages import base_language, find_language, find_region, is_among
from termloom.formats.options import Side
from termloom.formats.text import clean

Kind = Literal["id", "term", "synonyms", "definition", "status", "ignore"]

# In a name of several words the earlier kind wins: "term id" is an id.
_KIND_WORDS: dict[Kind, str] = {
    "ignore": "note notes comment comments context category domain pos lang language date",
    "status": "status statut estado fuzzy",
    "id": "id ids identifier identifiant code cui qid uri iri curie",
    "definition": "definition definitions def description définition definición definizione 定義",
    "synonyms": "synonym synonyms alias aliases synonyme synonymes sinónimos sinonimi 同義語",
    "term": "term terms label labels name names word words string text concept preferred "
    "terme termes mot nom libellé término termine termo begriff benennung 用語",
}
_SIDE_WORDS: dict[Side, str] = {
    "source": "source src 原語",
    "target": "target tgt translation cible traduction traducción übersetzung 訳語",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split()}
_SIDES = {word: side for side, words in _SIDE_WORDS.items() for word in words.split()}

_WORD_BREAK = re.compile(r"\(s\)|[\s_\-.:()\[\]@#*]+|(?<=[a-z])(?=[A-Z])")
_MAX_HEADING_LENGTH = 60


@dataclass(frozen=True)
class Heading:
    kind: Kind
    language: str | None = None
    side: Side | None = None


def parse_heading(name: str, languages: tuple[str, ...]) -> Heading | None:
    """Understand "Term", "source_id", "fr-FR" or "Definition (French)". None for any other name."""
    if len(name) > _MAX_HEADING_LENGTH:
        return None
    # Asked first because "id" is also Indonesian.
    if (language := find_language(name)) and is_among(language, languages):
        return Heading("term", language)

    words = [word.casefold() for word in _WORD_BREAK.split(clean(name)) if word]
    kinds = {_KINDS[word] for word in words if word in _KINDS}
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    others = [word for word in words if word not in _KINDS and word not in _SIDES]
    language = _language_in(others, languages) if others else None
    if others and language is None and words[-1] == "id":
        return Heading("id")
    if not words or (others and language is None):
        return None
    return Heading(next((kind for kind in _KIND_WORDS if kind in kinds), "term"), language, side)


def _language_in(words: list[str], languages: tuple[str, ...]) -> str | None:
    tag = find_language("-".join(words)) or find_language(" ".join(words)) or _regional_language(words)
    # Most words of three letters, "leg" and "rib" too, are the code of some small language.
    return tag if tag and (len(base_language(tag)) == 2 or is_among(tag, languages)) else None


def _regional_language(words: list[str]) -> str | None:
    """Understand "French (Canada)" and "English_United_States"."""
    language = find_language(words[0])
    region = find_region(" ".join(words[1:]))
    return f"{language}-{region}" if language and region else None
