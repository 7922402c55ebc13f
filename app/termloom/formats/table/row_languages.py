"""Give each column that names a row's language to the term column that it speaks of."""

from collections.abc import Callable
from functools import partial

from termloom.formats.errors import FormatError
from termloom.formats.languages import find_language, is_among
from termloom.formats.table.columns import IGNORE, Column, ColumnRole, Columns
from termloom.formats.table.rows import Row
from termloom.formats.text import clean, excerpt


def take_row_languages(columns: Columns) -> None:
    found = [each for each in columns.free if each.kind == "language" and each.content.telling]
    terms = [each for each in columns.all if each.holds_terms]
    for column in found if terms else ():
        owner = _owner(column, found, terms, columns)
        # A heading that names a language has the last word.
        if owner is None or owner.language or not (owner.role and owner.is_read):
            continue
        column.role = ColumnRole("language", owner.role.language)
        content = column.content
        if not (any(map(find_language, content.telling)) or content.language_pairs(columns.languages)):
            columns.ask(
                f"{column.title} holds {excerpt(column.content.telling[0])}, which is no known language.",
                column,
                {"Ignore the column: all rows are in the right language": IGNORE},
            )


def language_by_row(columns: Columns, language: str) -> Callable[[Row], str]:
    """What each row says that the cells taken as `language` are really in."""
    given = columns.taken_as("language")
    if given and (pairs := given[0].content.language_pairs(columns.languages)):
        halves = {value: pair[columns.languages.index(language)] for value, pair in pairs.items()}
        return lambda row: halves.get(clean(row.cell(given[0].index)), language)
    if named := columns.taken_as("language", language):
        return partial(_named_in, named[0], language)
    return lambda _: language


def _named_in(column: Column, language: str, row: Row) -> str:
    if name := row.cell(column.index).strip():
        return name
    if all(is_among(find_language(value) or "", (language,)) for value in column.content.telling):
        return language
    raise FormatError(
        f"{column.title} names other languages too, and is empty in row {row.line}. Fill it in."
    )


def _owner(column: Column, found: list[Column], terms: list[Column], columns: Columns) -> Column | None:
    if column.heading and (side := column.heading.side):
        sided = (each for each in terms if each.heading and each.heading.side == side)
        return next(sided, terms[0 if side == "source" else -1] if len(terms) > 1 else None)
    if len(found) == len(terms):
        return terms[found.index(column)]
    # Beside a pair it is the language of the translation, unless it only ever names that of the source.
    tags = [find_language(value) or "" for value in column.content.telling]
    names_source = len(columns.languages) > 1 and all(is_among(tag, columns.languages[:1]) for tag in tags)
    return terms[0 if names_source else -1]
