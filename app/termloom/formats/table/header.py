"""Find the row that names the columns. Rows above it are a title."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from termloom.formats.errors import FormatError
from termloom.formats.languages import is_among
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.scripts import script_test
from termloom.formats.table.contents import Content, contents
from termloom.formats.table.headings import Heading, parse_heading, words_of
from termloom.formats.table.rows import Row
from termloom.formats.text import clean, excerpt

MAX_TITLE_ROWS = 10

_ROWS_COMPARED = 50
_TITLE = re.compile(r"(?i)gloss|\bterms\b|terminol|termbase|\blist|lexi[ckq]|vocab|diction|\b20\d\d\b")
# How the names of a glossary's two columns begin, in many languages.
_SOURCE_NAME = re.compile(
    r"(?i)\b(source|origin|ausgangs|quell|käll|kilde|lähde|bron|forrás|kaynak|źródł|zdroj|исходн"
    r"|head ?word|lemma|entr[yaé]|stichwort|hasło|heslo|istilah|term|begriff)"
)
_TARGET_NAME = re.compile(
    r"(?i)\b(target|ziel|mål|kohde|doel|cél|hedef|docelow|cílov|целев|[eéä]quival|entsprech|odpowiednik"
    r"|ek[vw]i[vw]al|padanan|vastine|karşılık|tradu[ckz]|translat|übersetz)"
)


@dataclass(frozen=True)
class Header:
    names: list[str]
    # A second row may name the parts of each language.
    rows: list[Row]

    @property
    def line(self) -> int:
        return self.rows[-1].line


def find_header(rows: list[Row], options: ReadOptions) -> Header | None:
    """From the first rows of a table."""
    if options.header_row:
        found = next(
            (_TopRow(rows, at, options) for at, row in enumerate(rows) if row.line == options.header_row),
            None,
        )
        if found is None:
            raise FormatError(f"Row {options.header_row} is empty, or too far down to be the header.")
        return found.as_header()
    if options.header is False:
        return None
    top = _top_rows(rows, options)
    found = _recognised(top) or next((each for each in _first_full(top) if each.heads_numbers()), None)
    if found is None and options.header:
        found = _likeliest(top)
    return found.as_header() if found else None


def recognise_header(rows: list[Row], options: ReadOptions) -> Row | None:
    """The first row of known column names."""
    found = _recognised(_top_rows(rows, options))
    return found.row if found else None


def doubt_about_header(rows: list[Row], options: ReadOptions) -> ChoiceNeeded | None:
    """Where no header was found: the question, if one of the first rows could be one all the same."""
    if options.header is not None or not (candidate := _likeliest(_top_rows(rows, options))).may_be_header():
        return None
    return ChoiceNeeded(
        f"Is {excerpt(', '.join(candidate.cells))} a header that names the columns?",
        PossibleAnswer("It is the header", {"header": True}),
        PossibleAnswer("It holds terms", {"header": False}),
    )


def _top_rows(rows: list[Row], options: ReadOptions) -> list["_TopRow"]:
    return [_TopRow(rows, index, options) for index in range(min(len(rows), MAX_TITLE_ROWS + 1))]


def _recognised(top: list["_TopRow"]) -> "_TopRow | None":
    for test in _TopRow.has_chosen_columns, _TopRow.has_several_names, _TopRow.has_one_name:
        if found := next((each for each in top if test(each) and not each.recurs()), None):
            return found
    return None


def _first_full(top: list["_TopRow"]) -> list["_TopRow"]:
    """The first row that is too wide for a title; in a single column, all of them."""
    widths = Counter(len(row.filled) for row in reversed(top[0].rows[:_ROWS_COMPARED]))
    return (
        top if widths.most_common(1)[0][0] == 1 else [each for each in top if len(each.cells) > 1][:1] or top
    )


def _likeliest(top: list["_TopRow"]) -> "_TopRow":
    full = _first_full(top)
    named = [each for each in top if each.names_both_sides] + [each for each in full if each.telling_names]
    return (named or full)[0]


@dataclass(frozen=True)
class _TopRow:
    """One of a table's first rows, among the others. Column names are words that a glossary may list too."""

    rows: list[Row]
    index: int
    options: ReadOptions

    @cached_property
    def row(self) -> Row:
        return self.rows[self.index]

    @cached_property
    def cells(self) -> list[str]:
        return [clean(self.row.cells[at]) for at in self.row.filled]

    @cached_property
    def above(self) -> list[Row]:
        return self.rows[: self.index]

    @cached_property
    def below(self) -> list[Row]:
        return self.rows[self.index + 1 : self.index + 1 + _ROWS_COMPARED]

    @cached_property
    def columns(self) -> list[Content]:
        """What is below each of its cells."""
        return contents(self.below, len(self.row.cells))

    @cached_property
    def headings(self) -> dict[int, Heading]:
        parsed = {at: parse_heading(self.row.cells[at], self.options.languages) for at in self.row.filled}
        return {at: heading for at, heading in parsed.items() if heading}

    @cached_property
    def names(self) -> dict[int, Heading]:
        return {at: each for at, each in self.headings.items() if each.is_sure or each.kind == "id"}

    @cached_property
    def telling_names(self) -> list[int]:
        """Other languages tell little, since abbreviations such as MS and PT are also their codes."""
        wanted = self.options.languages
        return [
            at
            for at, each in self.names.items()
            if each.kind in ("term", "id")
            and not (each.language and wanted and not is_among(each.language, wanted))
        ]

    @cached_property
    def names_both_sides(self) -> bool:
        tags = {each.language for each in self.headings.values() if each.language}
        has_languages = sum(is_among(tag, self.options.languages) for tag in tags) > 1
        return has_languages or {each.side for each in self.headings.values()} >= {"source", "target"}

    def has_chosen_columns(self) -> bool:
        chosen = {clean(each).casefold() for each in self.options.columns or () if not each.isdecimal()}
        return bool(chosen) and chosen <= {cell.casefold() for cell in self.cells}

    def has_several_names(self) -> bool:
        if self.names_both_sides:
            # Above it, "Exported, 2026-01-05" is a title, and "cough, toux" perhaps not.
            return not self._follows_data() or bool(_TITLE.search(" ".join(self.above[0].cells)))
        # A set, because a term and its translation, such as "term" and "terme", mean the same.
        if len(set(self.names.values())) < 2 or self._follows_data():
            return False
        return bool(self.telling_names) or (self._follows_title() and not "".join(self.cells).isupper())

    def has_one_name(self) -> bool:
        if len(self.names) != 1 or not self.telling_names or not self._follows_title():
            return False
        [(at, heading)] = self.names.items()
        name = clean(self.row.cells[at])
        if len(self.cells) == 1:
            return heading.kind == "term"
        if heading.kind == "id":
            has_room = len(self.cells) > len(self.options.languages)
            return self.columns[at].are_ids or (has_room and name.casefold().endswith("id"))
        # "source" can be a term, with its translation beside it. "English" or "source_term" hardly can.
        is_plain_word = name.isalpha() and name[1:].islower() and not heading.language
        return not is_plain_word or bool(self.above) or (name[0].isupper() and _is_small(self.columns[at]))

    def heads_numbers(self) -> bool:
        """Whether it has a word above a column of numbers or flags, or nothing above the rows' numbers."""
        if len(self.below) < 2 or len(self.cells) < 2:
            return False
        for own, column in zip(contents([self.row], len(self.columns)), self.columns, strict=True):
            is_word = bool(own.telling) and not own.are_flags and not any(map(str.isdigit, own.values[0]))
            is_numbered = not own.telling and column.values[:2] == ["1", "2"]
            is_full = column.filled == len(self.below)
            if is_full and (is_numbered or (is_word and (column.are_ids or column.are_flags))):
                return True
        return False

    def may_be_header(self) -> bool:
        if not self.below or self.recurs() or len(set(self.names.values())) < len(self.names):
            return False
        if self.names_both_sides or self._sounds_like_names():
            return True
        is_capitalised = not any(cell[0].islower() for cell in self.cells)
        if len(self.cells) == 1:
            return bool(self.telling_names) and is_capitalised and len(self.above) <= 3
        has_term = any(cell.casefold() in ("term", "terms") for cell in self.cells)
        return bool(self.telling_names and (is_capitalised or has_term)) or self._stands_out()

    def recurs(self) -> bool:
        """A column's name is not among its values, as "EN" is in a column that gives each row's language."""
        others = [each for each in self.above + self.below if each.cells != self.row.cells]
        for at in self.names:
            name = self.row.cells[at]
            if any(map(str.isdigit, name)):
                # Nor is "term 1" above "term 2", and a lone column needs no number.
                is_lone = len(self.cells) == 1 and name.islower() and " " in name
                if is_lone or any(words_of(each.cell(at)[:100]) == words_of(name) for each in others):
                    return True
            elif len(self.cells) > 1 and sum(each.cell(at) == name for each in others) > len(others) / 2:
                return True
        return False

    def as_header(self) -> Header:
        """A language's name may span several columns, with "Term" and "Status" in a second row."""
        names = [clean(cell) for cell in self.row.cells]
        parts = [clean(self.below[0].cell(at)) if self.below else "" for at in range(len(names))]
        kinds = {
            h and h.kind for h in (parse_heading(part, self.options.languages) for part in parts if part)
        }
        has_span = any(part and not name for name, part in zip(names, parts, strict=True))
        if not has_span or None in kinds or len(kinds) < 2:
            return Header(names, [self.row])
        joined, span = [], ""
        for name, part in zip(names, parts, strict=True):
            span = name or span
            joined.append(part if part == span else f"{span} {part}".strip())
        return Header(joined, [self.row, self.below[0]])

    def _sounds_like_names(self) -> bool:
        """As "Ausgangstext, Zieltext" and "Column1, Column2" do."""
        if len(set(self.cells)) < max(2, len(self.cells)):
            return False
        has_sides = any(
            _SOURCE_NAME.search(one) and _TARGET_NAME.search(other)
            for one, other in permutations(self.cells[:10], 2)
        )
        is_numbered = all(cell.endswith(str(number)) for number, cell in enumerate(self.cells, start=1))
        return has_sides or is_numbered

    def _follows_data(self) -> bool:
        """Whether the row above it is like the rows below it, with nothing to set it apart."""
        return any(
            len(last.filled) > 1
            and last.line + 1 == self.row.line
            and any(last.filled == each.filled for each in self.below or [self.row])
            for last in self.above[-1:]
        )

    def _follows_title(self) -> bool:
        if not self.above:
            return True
        if any(len(row.filled) > 1 for row in self.above):
            return False
        # In a single column a title looks like terms, unless something sets it apart.
        return (
            len(self.cells) > 1
            or self.row.line > self.above[-1].line + 1
            or all(row.cells[0].startswith("#") for row in self.above)
            or (len(self.above) <= 3 and self._looks_titled())
        )

    def _looks_titled(self) -> bool:
        title = clean(" ".join(self.above[0].cells))
        has_capitals = title[0].isupper() and self.cells[0][0].isupper()
        return bool(_TITLE.search(title)) or (has_capitals and _is_small(self.columns[self.row.filled[0]]))

    def _stands_out(self) -> bool:
        """Whether it differs in capitals or in script from what is below it."""
        if len(set(self.cells)) < len(self.cells) or len(self.below) < 2:
            return False
        pairs = list(zip(self.cells, (self.columns[at] for at in self.row.filled), strict=True))
        if all(cell.istitle() for cell in self.cells) and any(_is_small(column) for _, column in pairs):
            return True
        return any(
            any(map(str.isalpha, cell))
            and not (cell.isupper() or test(cell))
            and column.telling
            and all(map(test, column.telling))
            for test in filter(None, map(script_test, self.options.languages))
            for cell, column in pairs
        )


def _is_small(column: Content) -> bool:
    return sum(value[0].islower() for value in column.telling) > 0.8 * len(column.telling)
