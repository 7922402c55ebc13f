"""Find the column that says which concept a row is. A wrong one would join unrelated rows."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from termloom.formats.placeholders import is_blank_id
from termloom.formats.statuses import standing_of_word
from termloom.formats.table.columns import FIELD, ID, Column, Columns
from termloom.formats.table.headings import words_of
from termloom.formats.table.rows import Row
from termloom.formats.text import clean, excerpt

# How firmly a column's name says that rows with the same value are one concept.
Claim = Literal["concept", "plain", "vague"]

_CLAIMS: tuple[Claim, ...] = ("concept", "plain", "vague")
_CONCEPT_WORDS = {"concept", "entry", "class", "cid", "cui", "qid"}
_PLAIN_WORDS = {"id", "ids", "identifier", "identifiant", "uri", "iri", "curie"}
_OTHER_THING = re.compile(
    "project|client|customer|user|owner|creator|domain|subject|category|group|batch|job|order|file|document"
    "|glossary|termbase|tb|section|chapter|module|type|scheme|supplier|vendor|target"
)
# A spreadsheet takes such an id for a number, and then holds 1.10 as 1.1.
DECIMAL_ID = re.compile(r"\d+[.,]\d+")
_DIGIT = re.compile(r"\d")


class _Clashes(NamedTuple):
    """The rows whose id an earlier row has too, though the two share no term."""

    number: int
    # The id and the two terms of the first.
    example: tuple[str, str, str] | None


def take_id(columns: Columns, rows: Iterable[Row]) -> None:
    if columns.taken_as("id"):
        return
    for column in sorted(_candidates(columns), key=lambda each: _CLAIMS.index(_claim(each))):
        claim = _claim(column)
        has_pairs = sum(each.holds_terms for each in columns.all) > 1
        is_sure = columns.is_own_export or columns.is_term_a_row
        # Here rows share an id in order to be synonyms, so only one that stands in for an id is in doubt.
        lists_synonyms = claim == "concept" or (
            claim == "plain" and not has_pairs and not _is_constant(column)
        )
        in_doubt = _stand_in_test(column) if lists_synonyms else bool
        clashes = _Clashes(0, None) if is_sure else _clashes(columns, column, rows, in_doubt)
        is_one_value = _is_constant(column) and clashes.number > 1
        if clashes.example is None:
            column.role = ID
            return
        own_id, one, other = map(excerpt, clashes.example)
        cause = f"{column.title} gives the id {own_id} to both {one} and {other}."
        if is_one_value or (claim == "vague" and has_pairs and clashes.number >= column.content.filled / 10):
            columns.warnings.append(f"{cause} It does not tell concepts apart, and is kept as a field.")
        else:
            answers = {"They are one concept": ID, "They are not: keep it as a field": FIELD}
            columns.ask(f"{cause} Are rows with the same id one concept?", column, answers)
            return


def _candidates(columns: Columns) -> list[Column]:
    named = [each for each in columns.free if each.kind == "id"]
    fitting = [each for each in named if not any(map(_OTHER_THING.fullmatch, words_of(each.name)))]
    if any(column.name for column in columns.all):
        return [each for each in fitting if each.content.telling] or fitting
    first = next((each for each in columns.all if each.content.values), None)
    return [first] if first and first.role is None and first.content.are_ids else []


def _claim(column: Column) -> Claim:
    words = set(words_of(column.name))
    if words & _CONCEPT_WORDS:
        return "concept"
    return "plain" if words <= _PLAIN_WORDS else "vague"


def _is_constant(column: Column) -> bool:
    return len(column.content.values) == 1 and column.content.filled > 2


def _stand_in_test(column: Column) -> Callable[[str], bool]:
    """A word among codes, or a zero where they do not count from it, may say that a row has no id yet."""
    values = column.content.values
    are_codes = sum(bool(_DIGIT.search(value)) for value in values) >= len(values) / 2
    numbers = ("-1",) if values[:2] == ["0", "1"] else ("-1", "0")
    return lambda text: text in numbers or (are_codes and not _DIGIT.search(text))


def _clashes(
    columns: Columns, column: Column, rows: Iterable[Row], in_doubt: Callable[[str], bool]
) -> _Clashes:
    terms = [each.index for each in columns.all if each.holds_terms]
    statuses = [each.index for each in columns.taken_as("status")]
    firsts: dict[str, Row] = {}
    number, example = 0, None
    for row in rows:
        own_id = row.cell(column.index).strip()
        first = firsts.setdefault(own_id, row) if in_doubt(own_id) else row
        if first is row or not own_id or is_blank_id(own_id) or DECIMAL_ID.fullmatch(own_id) or not terms:
            continue
        one, other = (clean(each.cell(terms[0])) for each in (first, row))
        share_a_term = any(_are_one_term(row.cell(at), first.cell(at)) for at in terms)
        # A row that is marked as a synonym, or as deprecated, says that its id has another.
        marks = [standing_of_word(each.cell(at)) for at in statuses for each in (first, row)]
        is_ranked = any(mark and mark.status in ("admitted", "deprecated") for mark in marks)
        if one and other and not share_a_term and not is_ranked:
            number, example = number + 1, example or (own_id, one, other)
    return _Clashes(number, example)


def _are_one_term(one: str, other: str) -> bool:
    return (text := clean(one)) == clean(other) != "" and not is_blank_id(text)
