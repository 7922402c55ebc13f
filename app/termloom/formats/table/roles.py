"""Decide what each column is taken as: by the user's choices, by names and content, and last by order."""

from collections.abc import Iterable

from termloom.formats.errors import FormatError
from termloom.formats.languages import UNDETERMINED, find_language
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded
from termloom.formats.table.columns import (
    AUTOMATIC,
    IGNORE,
    Column,
    ColumnRole,
    Columns,
    named_languages,
    role_choices,
)
from termloom.formats.table.field_columns import take_fields
from termloom.formats.table.ids import take_id
from termloom.formats.table.roles_by_name import ask_about_last_synonyms, take_by_name
from termloom.formats.table.roles_by_order import take_by_order
from termloom.formats.table.row_languages import take_row_languages
from termloom.formats.table.rows import Row
from termloom.formats.table.status_columns import take_statuses
from termloom.formats.text import clean, excerpt


def assign_roles(described: list[Column], rows: Iterable[Row], options: ReadOptions) -> Columns:
    columns = Columns(described, options.languages or _own_languages(described, options), options)
    if options.roles:
        _take_given_roles(columns, options.roles)
    elif options.columns:
        _take_chosen_columns(columns, options.columns)
    take_by_name(columns)
    take_by_order(columns)
    take_row_languages(columns)
    ask_about_last_synonyms(columns)
    take_statuses(columns, rows)
    take_id(columns, rows)
    take_fields(columns)
    if columns.is_term_a_row and len(columns.languages) > 1 and not columns.taken_as("id"):
        columns.questions.append(
            ChoiceNeeded(
                "Each row holds one term and its language. Choose the id column that joins the rows."
            )
        )
    return columns


def _own_languages(columns: list[Column], options: ReadOptions) -> tuple[str, ...]:
    """The languages to read when none was asked for."""
    given = [role.partition(":")[2] for role in options.roles or () if role.startswith("term:")]
    by_row = [
        find_language(each.content.telling[0])
        for each in columns
        if each.kind == "language" and each.content.telling
    ]
    found = given or named_languages(columns) or list(filter(None, by_row))
    return tuple(dict.fromkeys(found or [UNDETERMINED]))


def _take_given_roles(columns: Columns, roles: tuple[str, ...]) -> None:
    by_name = {str(role): role for role in role_choices(columns.languages)}
    for role in roles:
        if role not in by_name and role != AUTOMATIC:
            raise FormatError(
                f"{excerpt(role)} is not a role. Choose among {AUTOMATIC}, {', '.join(by_name)}."
            )
    for column in columns.all:
        column.role = by_name.get(roles[column.index]) if column.index < len(roles) else IGNORE


def _take_chosen_columns(columns: Columns, choices: tuple[str, ...]) -> None:
    if len(choices) != len(columns.languages):
        raise FormatError(f"Choose one term column for each language: {', '.join(columns.languages)}.")
    for choice, language in zip(choices, columns.languages, strict=True):
        wanted = clean(choice).casefold()
        column = next(
            (each for each in columns.all if wanted in (each.name.casefold(), str(each.index + 1))), None
        )
        if column is None:
            raise FormatError(
                f"There is no column {excerpt(choice)}. The file has {', '.join(map(str, columns.all))}."
            )
        if column.role:
            raise FormatError(f"Both languages are set to {column}. Choose a column for each.")
        column.role = ColumnRole("term", language)
