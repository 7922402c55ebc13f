"""Keep each column that has no other role as a field. This comes last, and so changes no other guess."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from termloom.formats import fields
from termloom.formats.field_meanings import PARENT, names_parent
from termloom.formats.fields import Field, field_name, name_key
from termloom.formats.language_choice import standard_tag
from termloom.formats.languages import is_among
from termloom.formats.statuses import flag_value, standing_of_word
from termloom.formats.table.cells import split_at_bars
from termloom.formats.table.columns import FIELD, PARENT_ROLE, Column, ColumnRole, Columns
from termloom.formats.table.field_headings import Level, field_heading
from termloom.formats.table.headings import parse_heading, words_of
from termloom.formats.table.rows import Row

_OF_SOURCE_TERM = (fields.PART_OF_SPEECH, fields.TERM_TYPE, fields.CONTEXT, fields.CONTEXT_SOURCE)
_OF_CONCEPT = (fields.SUBJECT_FIELD, fields.CUSTOMER, fields.PROJECT)
_ROW_NUMBERS = ("", "no", "nr", "num", "number", "row")
# Our export says this of a pair, and an imported pair is an ordinary one.
_BULK_MARK = "acceptedinbulk"


def take_fields(columns: Columns) -> None:
    for column in columns.free:
        if not column.name or not column.content.filled or _is_bookkeeping(column):
            continue
        if names_parent(column.name) and not _are_answers(column):
            column.role = PARENT_ROLE
        elif (language := _owner(column, columns)) is not None:
            column.role = ColumnRole("field", language) if language else FIELD


def columns_left_out(columns: Columns) -> Iterator[tuple[str, str | None]]:
    """A sentence for each. One of another language comes with its tag, which is empty if it names none."""
    for column in columns.all:
        if column.is_read or not column.content.telling or _is_bookkeeping(column):
            continue
        if column.role:
            yield f"{column.title}: it is set to be ignored.", None
        elif not column.name:
            yield f"{column.title}: it has no name.", None
        elif column.kind != "language":
            yield f"{column.title}: it belongs to terms that are not read.", column.language or ""


def _is_bookkeeping(column: Column) -> bool:
    key = name_key(column.name)
    return key.startswith(_BULK_MARK) or (key in _ROW_NUMBERS and column.content.are_numbers)


def _are_answers(column: Column) -> bool:
    return column.content.are_flags and not column.content.are_numbers


def _owner(column: Column, columns: Columns) -> str | None:
    """The language whose terms it describes, or "" for the concept. None if those terms are not read."""
    if own := field_heading(column.name):
        return own.owner and _read_as(own.owner, columns)
    heading = column.heading
    if heading and heading.kind in ("status", "language"):
        return None
    if heading and (named := heading.language or heading.side):
        return (
            _read_as(named, columns)
            if heading.kind in ("ignore", "id", "definition") or not heading.is_sure
            else None
        )
    name = field_name(column.name)
    terms = [each for each in columns.all if each.holds_terms]
    before = [each for each in terms if each.index < column.index]
    if (
        heading
        and heading.kind in ("synonyms", "forbidden", "definition")
        and not all(t.is_read for t in terms)
    ):
        return None
    if name in _OF_CONCEPT or not terms:
        return ""
    is_repeated = sum(words_of(each.name) == words_of(column.name) for each in columns.all) > 1 < len(terms)
    is_between = 0 < len(before) < len(terms)
    if before and (is_repeated or name == fields.GENDER or (is_between and name in _OF_SOURCE_TERM)):
        owner = before[-1]
    elif name in (*_OF_SOURCE_TERM, fields.GENDER) or columns.is_term_a_row:
        owner = (
            next((each for each in terms if each.is_read), terms[0])
            if len(columns.languages) == 1
            else next(iter(columns.taken_as("term", columns.languages[0])), terms[0])
        )
    else:
        return ""
    return owner.role.language if owner.role and owner.is_read else None


def _read_as(named: str, columns: Columns) -> str | None:
    """The language that is read for a side or a tag."""
    languages = columns.languages
    if named in ("source", "target"):
        if len(languages) == 1:
            return languages[0] if named == (columns.options.side or "source") else None
        return languages[0 if named == "source" else -1]
    tag = standard_tag(named)
    same = [each for each in columns.all if each.holds_terms and each.language == tag]
    if same:
        return next((each.role.language for each in same if each.role and each.is_read), None)
    return next((each for each in languages if is_among(tag, (each,))), None)


@dataclass(frozen=True)
class FieldCells:
    """How to read one column of fields."""

    index: int
    name: str
    level: Level
    language: str
    has_bars: bool

    @classmethod
    def of(cls, column: Column, columns: Columns) -> "FieldCells":
        assert column.role
        language, own = column.role.language, field_heading(column.name)
        if column.role == PARENT_ROLE:
            return cls(column.index, PARENT, "concept", "", True)
        level: Level = (
            "concept" if not language else "language" if own and own.level == "language" else "term"
        )
        name = own.name if own else _without_owner(column) if language else column.name
        # A question such as "Is parent?" names none.
        return cls(
            column.index, f"is {name}" if names_parent(name) else name, level, language, own is not None
        )

    def fields(self, row: Row) -> list[Field]:
        cell = row.cell(self.index).strip()
        if self.name == PARENT and "|" not in cell:
            texts = re.split("[,;]", cell) if _are_codes(cell) else re.split("\n|; ", cell)
            texts = [text for each in texts for text in split_at_bars(each)]
        else:
            texts = split_at_bars(cell) if self.has_bars else [cell]
        return [Field(self.name, text) for text in texts if text]


def _are_codes(cell: str) -> bool:
    """Only they are parted by commas: "diabetes, type 2" and "1,2-diol" are each one parent."""
    return all(re.fullmatch(r"[\w:./#-]*\d", part.strip()) for part in re.split("[,;]", cell))


def _without_owner(column: Column) -> str:
    """Gives "note" for "Note (French)" and for "target_note"."""
    heading = column.heading
    if not heading or not (heading.language or heading.side):
        return column.name
    words = words_of(column.name)
    rest = [
        word for word in words if not (part := parse_heading(word, ())) or not (part.language or part.side)
    ]
    return " ".join(rest) or column.name


def remark_in(name: str, cell: str) -> list[Field]:
    """What a cell of a status column says beyond a status, such as why a term is not to be used."""
    field = Field(name, cell.strip())
    is_mark = flag_value(cell) is not None or standing_of_word(cell) is not None
    return [field] if field.text and not is_mark else []
