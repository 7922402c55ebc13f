"""Decide what each column is taken as."""

import re
from collections.abc import Iterable

from termloom.formats.errors import FormatError
from termloom.formats.languages import UNDETERMINED, find_language, is_among, language_name
from termloom.formats.options import ReadOptions, Side
from termloom.formats.table.columns import IGNORE, STATUS, Column, ColumnRole, Columns, named_languages
from termloom.formats.table.headings import Heading, Kind, parse_heading
from termloom.formats.table.rows import Row
from termloom.formats.text import clean, excerpt

_LANGUAGE_KINDS: tuple[Kind, ...] = ("term", "synonyms", "definition")
_LOOKS_LIKE_ID = re.compile(r"[A-Za-z]*[:_-]?\d[\d.]*|https?://\S+")


def role_choices(languages: Iterable[str]) -> list[ColumnRole]:
    """All that a column can be taken as."""
    by_language = [ColumnRole(kind, language) for language in languages for kind in _LANGUAGE_KINDS]
    return [*by_language, ColumnRole("id"), STATUS, IGNORE]


def assign_roles(header: Row | None, rows: list[Row], options: ReadOptions) -> Columns:
    """Follow the user's choices, then the columns' names, and last their order."""
    described = _describe(header, rows, options.languages)
    columns = Columns(described, options.languages or _own_languages(described, options))
    if options.roles:
        _take_given_roles(columns, options.roles)
        return columns
    if options.columns:
        _take_chosen_columns(columns, options.columns)
    _take_by_name(columns, options.side)
    _take_by_order(columns, options.side)
    _take_status(columns)
    for column in columns.free:
        if header and column.values and not column.name:
            columns.warnings.append(
                f"Column {column.number} has no name and is left out. It holds {excerpt(column.values[0])}."
            )
    return columns


def _describe(header: Row | None, rows: list[Row], languages: tuple[str, ...]) -> list[Column]:
    width = len(header.cells) if header else max(len(row.cells) for row in rows)
    names = [clean(header.cell(index)) if header else "" for index in range(width)]
    return [
        Column(
            number=index + 1,
            name=name,
            heading=parse_heading(name, languages),
            values=[value for row in rows if (value := clean(row.cell(index)))],
        )
        for index, name in enumerate(names)
    ]


def _own_languages(columns: list[Column], options: ReadOptions) -> tuple[str, ...]:
    """The languages to read when none was asked for."""
    given = [role.partition(":")[2] for role in options.roles or () if role.startswith("term:")]
    return tuple(dict.fromkeys(given or named_languages(columns) or [UNDETERMINED]))


def _take_given_roles(columns: Columns, roles: tuple[str, ...]) -> None:
    by_name = {str(role): role for role in role_choices(columns.languages)}
    for role in roles:
        if role not in by_name:
            raise FormatError(f"{excerpt(role)} is not a role. Choose among {', '.join(by_name)}.")
    for column, role in zip(columns.all, roles, strict=False):
        column.role = by_name[role]


def _take_chosen_columns(columns: Columns, choices: tuple[str, ...]) -> None:
    if len(choices) != len(columns.languages):
        raise FormatError(f"Choose one term column for each language: {', '.join(columns.languages)}.")
    for choice, language in zip(choices, columns.languages, strict=True):
        wanted = clean(choice).casefold()
        column = next(
            (each for each in columns.all if wanted in (each.name.casefold(), str(each.number))), None
        )
        if column is None:
            raise FormatError(
                f"There is no column {excerpt(choice)}. The file has {', '.join(map(str, columns.all))}."
            )
        if column.role:
            raise FormatError(f"Both languages are set to {column}. Choose a column for each.")
        column.role = ColumnRole("term", language)


def _take_by_name(columns: Columns, side: Side | None) -> None:
    sides: list[Side | None] = ["source", "target"] if len(columns.languages) == 2 else [side]
    side_of = dict(zip(columns.languages, sides, strict=False))
    headings = [column.heading for column in columns.all]
    if Heading("term") in headings and not any(each and each.side == "target" for each in headings):
        # Beside "term", and with no "target", "source" says where the term was found.
        _take(columns, IGNORE, [each for each in columns.free if each.name.casefold() == "source"][:1])
    if headings.count(Heading("term")) > 1:
        # Beside "term", "concept" says which terms belong together.
        _take(columns, ColumnRole("id"), [each for each in columns.free if _is_concept_id(each, headings)])

    # Each pass goes over all languages, so that fr-CA is not given to fr-FR while it has a better owner.
    for fits in (_has_exact_language, _has_language, _has_side):
        for language in columns.languages:
            fitting = [
                column
                for column in columns.free
                if column.heading and fits(column.heading, language, side_of.get(language))
            ]
            _take_each_kind(columns, language, fitting)

    # In a bilingual table, a plain "definition" or "synonyms" belongs to the source term.
    term_columns = sum(heading is not None and heading.kind == "term" for heading in headings)
    is_target_of_pair = side == "target" and term_columns > 1 and not columns.languages_without_terms
    for language in columns.languages:
        plain = [each for each in columns.free if each.heading and each.heading == Heading(each.heading.kind)]
        if language != columns.languages[0] or is_target_of_pair:
            plain = [each for each in plain if each.heading in (Heading("term"), Heading("id"))]
        _take_each_kind(columns, language, plain)


def _is_concept_id(column: Column, headings: list[Heading | None]) -> bool:
    return column.name.casefold() == "concept" and Heading("id") not in headings


def _has_exact_language(heading: Heading, language: str, side: Side | None) -> bool:
    return heading.language is not None and heading.language == find_language(language)


def _has_language(heading: Heading, language: str, side: Side | None) -> bool:
    return heading.language is not None and is_among(heading.language, (language,))


def _has_side(heading: Heading, language: str, side: Side | None) -> bool:
    return heading.language is None and side is not None and heading.side == side


def _take_each_kind(columns: Columns, language: str, fitting: list[Column]) -> None:
    roles = [ColumnRole(kind, language) for kind in _LANGUAGE_KINDS]
    if language == columns.languages[0]:
        roles.append(ColumnRole("id"))
    for role in roles:
        _take(columns, role, [each for each in fitting if each.heading and each.heading.kind == role.kind])


def _take(columns: Columns, role: ColumnRole, fitting: list[Column]) -> None:
    if role.kind in ("synonyms", "ignore"):
        for column in fitting:
            column.role = role
    elif fitting and role not in columns.roles:
        fitting[0].role = role
        if len(fitting) > 1:
            columns.warnings.append(
                f"Both {fitting[0]} and {fitting[1]} could be {role}. The first is taken."
            )


def _take_status(columns: Columns) -> None:
    """A pair's status says nothing of its source term, so a lexicon of the sources goes without."""
    language = columns.languages[-1]
    terms = [
        each for each in columns.all if each.heading and each.heading.kind == "term" and each.role != IGNORE
    ]
    targets = [each for each in terms if each.heading and each.heading.side == "target"] or terms[-1:]
    has_targets = len(columns.languages) > 1 or not targets or targets[0].role == ColumnRole("term", language)
    for column in columns.free:
        heading = column.heading
        if heading and heading.kind == "status":
            is_plain = heading.language is None and heading.side != "source"
            if (is_plain and has_targets) or _has_language(heading, language, None):
                column.role = STATUS


def _take_by_order(columns: Columns, side: Side | None) -> None:
    missing = columns.languages_without_terms
    has_names = any(column.heading for column in columns.all)
    unknown = [each for each in columns.free if each.heading is None and each.values]
    if (
        len(unknown) > len(missing)
        and not has_names
        and all(map(_LOOKS_LIKE_ID.fullmatch, unknown[0].values))
    ):
        unknown.pop(0).role = ColumnRole("id")
    if not has_names and not unknown and len(columns.free) == 1:
        unknown = columns.free

    names_other_language = any(not is_among(tag, columns.languages) for tag in named_languages(columns.all))
    # A target lexicon could be the first column, before its definitions, or the second, after its sources.
    is_ambiguous = len(unknown) > len(missing) and (has_names or side == "target")
    if names_other_language or is_ambiguous:
        return
    guesses = []
    for column, language in zip(unknown, missing, strict=False):
        column.role = ColumnRole("term", language)
        tag = find_language(language)
        guesses.append(f"{column} as the {language_name(tag)} terms" if tag else f"{column} as the terms")
    if guesses and len(columns.all) > 1:
        columns.warnings.append(f"Going by order alone, Termloom takes {' and '.join(guesses)}.")
