"""Find the row that names the columns. Rows above it are a title."""

from collections import Counter

from termloom.formats.languages import is_among
from termloom.formats.options import ReadOptions
from termloom.formats.table.headings import Heading, parse_heading
from termloom.formats.table.rows import Row
from termloom.formats.text import clean

MAX_TITLE_ROWS = 10


def find_header(rows: list[Row], options: ReadOptions) -> Row | None:
    if options.header is False:
        return None
    header = recognise_header(rows, options)
    if header is None and options.header:
        usual_width = Counter(len(row.filled) for row in rows).most_common(1)[0][0]
        return next(row for row in rows if len(row.filled) >= usual_width)
    return header


def recognise_header(rows: list[Row], options: ReadOptions) -> Row | None:
    """The first row of known column names. Those are also words that a glossary may list, hence the care."""
    top = rows[: MAX_TITLE_ROWS + 1]
    for index, row in enumerate(top):
        if _has_chosen_columns(row, options) or _has_several_names(row, top[:index], options):
            return row
    for index, row in enumerate(top):
        if _has_one_telling_name(row, options) and _is_title(rows[:index], row):
            return row
    return None


def _headings(row: Row, options: ReadOptions) -> list[Heading]:
    return [heading for cell in row.cells if (heading := parse_heading(cell, options.languages))]


def _is_telling(heading: Heading, options: ReadOptions) -> bool:
    """Other languages tell little, since abbreviations such as MS and PT are also their codes."""
    if heading.language and options.languages and not is_among(heading.language, options.languages):
        return False
    return heading.kind in ("term", "id")


def _has_chosen_columns(row: Row, options: ReadOptions) -> bool:
    names = {clean(column).casefold() for column in options.columns or () if not column.isdecimal()}
    return bool(names) and names <= {clean(cell).casefold() for cell in row.cells}


def _has_several_names(row: Row, above: list[Row], options: ReadOptions) -> bool:
    # A set, because a term and its translation, such as "term" and "terme", mean the same.
    headings = set(_headings(row, options))
    return len(headings) > 1 and (
        _is_title(above, row) or any(_is_telling(each, options) for each in headings)
    )


def _has_one_telling_name(row: Row, options: ReadOptions) -> bool:
    headings = _headings(row, options)
    if len(headings) != 1 or not _is_telling(headings[0], options):
        return False
    return headings[0].kind == "term" or len(row.filled) > 1


def _is_title(above: list[Row], header: Row) -> bool:
    if not above:
        return True
    if any(len(row.filled) > 1 for row in above):
        return False
    # In a single column a title looks like terms, unless something sets it apart.
    return (
        len(header.filled) > 1
        or header.line > above[-1].line + 1
        or all(row.cells[0].startswith("#") for row in above)
        or (len(above) <= 3 and clean(header.cells[header.filled[0]]).casefold() in ("term", "terms"))
    )
