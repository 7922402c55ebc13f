"""Give each column that names a row's language to the term column that it speaks of."""

from termloom.formats.languages import find_language, is_among
from termloom.formats.table.columns import IGNORE, Column, ColumnRole, Columns
from termloom.formats.text import excerpt


def take_row_languages(columns: Columns) -> None:
    found = [each for each in columns.free if each.kind == "language" and each.content.telling]
    terms = [each for each in columns.all if each.holds_terms]
    for column in found if terms else ():
        owner = _owner(column, found, terms, columns)
        # A heading that names a language has the last word.
        if owner is None or owner.language or not (owner.role and owner.is_read):
            continue
        column.role = ColumnRole("language", owner.role.language)
        if not any(map(find_language, column.content.telling)):
            columns.ask(
                f"{column.title} holds {excerpt(column.content.telling[0])}, which is no known language.",
                column,
                {"Ignore the column: all rows are in the right language": IGNORE},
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
