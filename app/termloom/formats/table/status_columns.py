"""Find the columns that say how a term stands, and the terms that each speaks of."""

from collections.abc import Iterable

from termloom.formats import status_words
from termloom.formats.field_meanings import names_parent
from termloom.formats.languages import is_among
from termloom.formats.statuses import (
    UNMARKED,
    FieldKind,
    flag_value,
    names_detail_of_ban,
    standing_of_word,
    withholds_approval,
)
from termloom.formats.table.columns import FIELD, STATUS, Column, Columns
from termloom.formats.table.field_headings import field_heading
from termloom.formats.table.headings import Heading, words_of
from termloom.formats.table.rows import Row
from termloom.formats.text import excerpt

_MAX_STATUSES = 12
# A column with so many different values holds notes.
_MANY_VALUES = 20
_QUOTATIONS = {"context", "contexts", "contexte", "kontext", "example", "examples"}


def take_statuses(columns: Columns, rows: Iterable[Row]) -> None:
    doubtful = []
    for column in columns.free:
        content = column.content
        if field_heading(column.name) or (names_parent(column.name) and column.kind == "ignore"):
            continue
        if names_detail_of_ban(column.name) and _has_gaps(column, columns):
            column.role, column.heading = STATUS, Heading("status", marks_as="detail")
        elif column.kind == "status":
            column.role = STATUS
        elif column.kind in (None, "ignore") and content.telling and not columns.is_own_export:
            if content.are_statuses and any(each != UNMARKED for each in content.standings):
                column.role = STATUS
            elif not content.are_ids or content.are_flags:
                doubtful.append(column)
    for column in columns.taken_as("status"):
        if not columns.is_given(column) and not terms_marked_by(column, columns):
            column.role = None
    for column in doubtful:
        if mark := _possible_mark(columns, column, rows):
            columns.ask(
                f"{column.title} holds {excerpt(mark)}. Does it give the status of the terms in its row?",
                column,
                {"It holds statuses": STATUS, "It does not: keep it as a field": FIELD},
            )


def terms_marked_by(status: Column, columns: Columns) -> list[Column]:
    """Of the columns that are read. A pair's status says nothing of its source term."""
    terms = [each for each in columns.all if each.holds_terms or each in columns.taken_as("synonyms")]
    side = status.heading.side if status.heading else None
    if status.language:
        terms = [each for each in terms if _is_in(each, status.language)]
    before = [each for each in terms if each.index < status.index]
    if (
        sum(words_of(each.name) == words_of(status.name) for each in columns.all) > 1
        and status.name
        and before
    ):
        marked = before[-1:]
    elif status.language or not terms:
        marked = terms
    else:
        marked = _of_language(_main_term_column(columns, side or "target", columns.is_given(status)), terms)
    return [each for each in marked if each.is_read]


def kind_of_marks(status: Column, all_statuses: list[Column]) -> FieldKind:
    """How to read a status column, given all those that speak of the same terms."""
    has_many_values = len(status.content.values) >= _MANY_VALUES
    if not status.heading or status.kind != "status":
        holds_notes = has_many_values or (status.kind == "ignore" and not status.content.are_flags)
        return "mixed" if holds_notes else "status"
    is_usage = any(word in status_words.USAGE_FIELDS.split() for word in words_of(status.name))
    # Beside a column that is named "Status", one named "Usage" has something else to say.
    is_alone = not any(
        each.heading and each.kind == "status" and each.heading.marks_as == "status" for each in all_statuses
    )
    is_strict = status.heading.marks_as == "mixed" and is_usage and is_alone and not has_many_values
    return "usage" if is_strict else status.heading.marks_as


def _main_term_column(columns: Columns, side: str, is_given: bool) -> Column | None:
    read = columns.taken_as("term", columns.languages[0 if side == "source" else -1])
    terms = [each for each in columns.all if each.holds_terms]
    if columns.is_term_a_row:
        return columns.taken_as("term")[0]
    if len(columns.languages) > 1 or is_given or not terms:
        return next(iter(read), None)
    named = [each for each in terms if each.heading and each.heading.side == side]
    if named or side == "source":
        return (named or terms)[0]
    # Any language but the first may be the one translated into.
    return read[0] if read and read[0] is not terms[0] else terms[-1]


def _of_language(main: Column | None, terms: list[Column]) -> list[Column]:
    language = main.role.language if main and main.role else None
    return [each for each in terms if language and each.role and each.role.language == language]


def _is_in(column: Column, language: str) -> bool:
    if column.language:
        return column.language == language or ("-" not in language and is_among(column.language, (language,)))
    return bool(column.role and is_among(language, (column.role.language,)))


def _has_gaps(column: Column, columns: Columns) -> bool:
    return column.content.filled < max(each.content.filled for each in columns.all)


def _possible_mark(columns: Columns, column: Column, rows: Iterable[Row]) -> str | None:
    """A value that could ban a term or make it a draft, in a column that nothing else explains."""
    content = column.content
    if column.kind is None and content.are_flags:
        is_mixed = len(content.telling) > 1 or _has_gaps(column, columns)
        # In a short list, "1" can as well be the number of a row.
        yes = [
            value for value in content.telling if flag_value(value) and (value != "1" or "0" in content.texts)
        ]
        return yes[0] if yes and is_mixed else None
    if column.kind is None and len(content.values) <= min(_MAX_STATUSES, content.filled - 1):
        pairs = zip(content.telling, content.standings, strict=True)
        if mark := next((value for value, standing in pairs if standing and standing != UNMARKED), None):
            return mark
    terms = [each.index for each in columns.taken_as("term")]
    # A sentence that shows the term in use says nothing about it.
    for row in rows if _QUOTATIONS.isdisjoint(words_of(column.name)) else ():
        cell = row.cell(column.index)
        # Beside the term "obsolete", it is only that word in another language.
        if (
            cell
            and withholds_approval(cell)
            and not any(standing_of_word(row.cell(index)) for index in terms)
        ):
            return cell
    return None
