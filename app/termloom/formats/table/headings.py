"""What a column's name says about its content."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from termloom.formats import status_words
from termloom.formats.languages import base_language, find_language, find_variety, is_among
from termloom.formats.options import Side
from termloom.formats.statuses import DEPRECATED, FieldKind, standing_of_word
from termloom.formats.table.field_headings import field_heading, forbidden_owner
from termloom.formats.text import clean

Kind = Literal[
    "id", "term", "synonyms", "forbidden", "definition", "status", "language", "field", "parent", "ignore"
]

# In a name of several words the earlier kind wins: "term id" is an id.
_KIND_WORDS: dict[Kind, str] = {
    "ignore": """note notes comment comments context contexts example examples category domain subdomain pos
        speech gender number num nr date created modified author url reference remark remarks parent broader
        sensitive translatable untranslatable translate dnt exact bulk
        remarque remarques commentaire contexte anmerkung bemerkung kommentar kontext nota notas 備考 备注""",
    "status": status_words.STATUS_FIELDS,
    "language": "lang language locale lcid langue sprache idioma lingua taal język язык 言語 语言",
    "id": "id ids identifier identifiant code cid cui qid uri iri curie",
    "definition": """definition definitions def description définition definición definizione definição
        definitie definicja beschreibung descripción определение 定義 定义""",
    "synonyms": """synonym synonyms syn alias aliases abbreviation abbreviations acronym variant variants alt
        alternative alternatives synonyme synonymes sinónimo sinónimos sinonimi синонимы 同義語 同义词""",
    "term": """term terms label labels name names word words string text concept entry terme termes mot nom
        libellé término termine termo termin begriff benennung bezeichnung terim термин 用語 术语 용어""",
}
_SIDE_WORDS: dict[Side, str] = {
    "source": "source src original ausgangssprache оригинал 原語 原文",
    "target": """target tgt translation translations cible traduction traducción traduzione tradução
        übersetzung zielsprache vertaling översättning tłumaczenie překlad fordítás çeviri перевод 訳語
        译文 번역""",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split()}
_SIDES = {word: side for side, words in _SIDE_WORDS.items() for word in words.split()}
_LINKING_WORDS = ("in", "of", "the", "en", "auf", "is")

_WORD_BREAK = re.compile(r"\(s\)|[\s_\-.:,/?()\[\]@#*]+|(?<=[a-z])(?=[A-Z])|(?<!\d)\d{1,2}(?!\d)")
# As in "Term [id]" and "id_label", but not in "term_id".
_INDONESIAN = re.compile(r"(?i)[(\[]id[)\]]|^id[\s_.-]")
_MAX_HEADING_LENGTH = 60


@dataclass(frozen=True)
class Heading:
    kind: Kind
    language: str | None = None
    side: Side | None = None
    # False where the name has unknown words too, as "German measles" has.
    is_sure: bool = True
    # The status that it names, as "Obsolete" and "Preferred term" do.
    mark: str = field(default="", compare=False)
    # How to read it, if it holds statuses.
    marks_as: FieldKind = field(default="status", compare=False)


@lru_cache(maxsize=4096)
def parse_heading(name: str, languages: tuple[str, ...]) -> Heading | None:
    """Understand "Term", "source_id", "fr-FR" or "Definition (French)". None for any other name."""
    if field_heading(name):
        return Heading("ignore")
    if owner := forbidden_owner(name):
        return (
            Heading("forbidden", side=_SIDES[owner]) if owner in _SIDE_WORDS else Heading("forbidden", owner)
        )
    if len(name) > _MAX_HEADING_LENGTH or not (words := words_of(name)):
        return None
    if standing_of_word(name) and words[-1] not in _KINDS and not _is_wanted(find_language(name), languages):
        return Heading("status", mark=name, marks_as="flag")
    kinds = {_KINDS[word] for word in words if word in _KINDS}
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    others = [word for word in words if word not in _KINDS and word not in _SIDES]
    mark = next((word for word in others if standing_of_word(word) and len(word) > 3), "")
    mixed = next((word for word in others if word in status_words.MIXED_FIELDS.split()), "")
    others = [word for word in others if word not in (mark, mixed)]
    language = _language_in(others, languages)
    if language is None and len(kinds) > 1 and _is_wanted("id", languages) and _INDONESIAN.search(name):
        language, kinds = "id", kinds - {"id"}
    is_sure = language is not None or all(word in _LINKING_WORDS for word in others)
    if not is_sure:
        language = next(
            (tag for word in others if _is_wanted(tag := _language_in([word], ()), languages)), None
        )

    kind = next((kind for kind in _KIND_WORDS if kind in kinds), None)
    if mixed and kind in (None, "term") and (is_sure or words[-1] == mixed):
        return Heading("status", language, side, is_sure, marks_as="mixed")
    if kind in (None, "term", "synonyms") and mark and standing_of_word(mark) == DEPRECATED:
        return Heading("forbidden", language, side, is_sure, mark, "flag")
    if not is_sure and language is None and kind not in ("ignore", "status") and words[-1] != "id":
        return None
    return Heading(kind or "term", language, side, is_sure, mark, "flag" if mark and not kind else "status")


def words_of(name: str) -> list[str]:
    """Without numbers, by which repeated columns differ."""
    return [word.casefold() for word in _WORD_BREAK.split(clean(name)) if word]


def _is_wanted(tag: str | None, languages: tuple[str, ...]) -> bool:
    return tag is not None and is_among(tag, languages)


def _language_in(words: list[str], languages: tuple[str, ...]) -> str | None:
    if not words:
        return None
    if len(words) > 1 and words[0] in _LINKING_WORDS and len(words[1]) > 4 and find_language(words[1]):
        return _language_in(words[1:], languages)
    # By itself "in" is a former code of Indonesian.
    spellings = ("-".join(words), " ".join(words)) if words != ["in"] else ()
    tag = next(filter(None, map(find_language, spellings)), None) or _variety(words)
    # Most words of three letters, "leg" and "rib" too, are the code of some small language.
    return tag if tag and (len(base_language(tag)) == 2 or is_among(tag, languages)) else None


def _variety(words: list[str]) -> str | None:
    """Understand "French (Canada)", "English_United_States", "Serbian (Latin, Serbia)" and "French (fr)"."""
    language, rest = find_language(words[0]), words[1:]
    if not language or not rest:
        return None
    if (code := find_language("-".join(rest))) and is_among(code, (language,)):
        return code
    for parts in [" ".join(rest)], [rest[0], " ".join(rest[1:])]:
        varieties = [variety for part in parts if (variety := find_variety(part))]
        if len(varieties) == len(parts):
            return find_language("-".join([language, *varieties]))
    return None
