"""Turn rows into entries, given the role of each column."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

from termloom.formats.fields import Fields
from termloom.formats.options import LineBreaks
from termloom.formats.placeholders import is_blank_id, is_sign
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.records import Entry, OddKind
from termloom.formats.repeated_ids import kept_apart
from termloom.formats.statuses import (
    ADMITTED,
    DEPRECATED,
    UNMARKED,
    FieldKind,
    Standing,
    StatusReader,
    ranked,
    without_ban,
)
from termloom.formats.table.cells import split_at_bars, split_at_semicolons, split_lines
from termloom.formats.table.columns import Column, Columns
from termloom.formats.table.field_columns import FieldCells, remark_in
from termloom.formats.table.field_headings import forbidden_owner
from termloom.formats.table.ids import DECIMAL_ID
from termloom.formats.table.row_languages import language_by_row
from termloom.formats.table.rows import Row
from termloom.formats.table.status_columns import kind_of_marks, terms_marked_by
from termloom.formats.text import clean, excerpt

_OWN_STANDING = {"term": UNMARKED, "synonyms": ADMITTED, "forbidden": DEPRECATED}

# Language, text and standing.
Terms = list[tuple[str, str, Standing]]


@dataclass(frozen=True)
class _TermCells:
    """How to read one column of terms."""

    index: int
    standing: Standing
    has_bars: bool
    has_lines: bool
    has_semicolons: bool
    language_of: Callable[[Row], str]
    # The columns that mark its terms: where, of what kind, and named what.
    marks: list[tuple[int, FieldKind, str]]

    def split(self, cell: str) -> list[str]:
        texts = split_lines(cell) if self.has_lines else [cell]
        if self.has_semicolons and "|" not in cell:
            texts = [text for line in texts for text in split_at_semicolons(line)]
        if self.has_bars and (len(texts) > 1 or "|" in cell or "\\" in cell):
            texts = [text for line in texts for text in split_at_bars(line) if clean(text)]
        return texts


class EntryMaker:
    def __init__(self, columns: Columns, unit: str, line_breaks: LineBreaks) -> None:
        self.columns, self.unit, self.statuses = columns, unit, StatusReader(columns.options)
        self.id_index = next((each.index for each in columns.taken_as("id")), None)
        self.definitions = [
            (each.index, language_by_row(columns, each.role.language))
            for each in columns.taken_as("definition")
            if each.role
        ]
        marked = {status: terms_marked_by(status, columns) for status in columns.taken_as("status")}
        self.terms = [
            self._term_cells(column, line_breaks, [each for each in marked if column in marked[each]])
            for kind in ("term", "synonyms", "forbidden")
            for column in columns.taken_as(kind)
        ]
        self.is_own_export = columns.is_own_export
        described = columns.taken_as("field") + columns.taken_as("parent")
        self.fields = [FieldCells.of(column, columns) for column in described]
        self.remarks = [
            each for each in marked if not each.content.are_statuses and not each.content.are_flags
        ]
        self.language_of = {each: language_by_row(columns, each) for each in columns.languages}

    def entries(self, rows: Iterable[Row]) -> Iterator[Entry]:
        if self.columns.is_term_a_row and len(self.columns.options.languages) != 1:
            yield from self._joined_by_id(rows)
        elif len(self.columns.languages) == 2 and not self.columns.taken_as("language"):
            yield from self._with_continuations(self._distinct_decimals(map(self._entry, rows)))
        else:
            yield from self._distinct_decimals(map(self._entry, rows))
        self.statuses.require_understood()

    def _term_cells(self, column: Column, line_breaks: LineBreaks, statuses: list[Column]) -> _TermCells:
        assert column.role
        is_list = column.role.kind != "term"
        is_ours = self.columns.is_own_export or forbidden_owner(column.name)
        return _TermCells(
            column.index,
            _OWN_STANDING[column.role.kind],
            has_bars=is_list or column.language is not None,
            has_lines=is_list or line_breaks == "synonyms",
            has_semicolons=(is_list and not is_ours)
            or (not is_list and self.columns.options.semicolons == "synonyms"),
            language_of=language_by_row(self.columns, column.role.language),
            marks=[
                (each.index, kind_of_marks(each, statuses), (each.heading and each.heading.mark) or each.name)
                for each in statuses
            ],
        )

    def _entry(self, row: Row) -> Entry:
        terms = self._terms(row)
        remarks: tuple[tuple[OddKind, str], ...] = (("adjusted", row.remark),) if row.remark else ()
        for cells in self.terms:
            if cells.has_lines and cells.standing == UNMARKED and len(split_lines(row.cell(cells.index))) > 1:
                remarks += (("adjusted", "the lines of its cell are taken as synonyms"),)
        entry = Entry(
            f"{self.unit} {row.line}", self._id(row), ranked(terms), self._definitions(row), remarks
        )
        return self._described(entry, row) if self.fields or self.remarks else entry

    def _described(self, entry: Entry, row: Row) -> Entry:
        """A term's field is that of the row's first term in its language, or else the language's."""
        fields = [field for each in self.remarks for field in remark_in(each.name, row.cell(each.index))]
        by_language: dict[str, Fields] = {}
        terms = list(entry.terms)
        for cells in self.fields:
            if not (found := cells.fields(row)):
                continue
            language = self.language_of[cells.language](row) if cells.language else None
            place = next((at for at, term in enumerate(terms) if term.language == language), None)
            if language is None:
                fields += found
            elif cells.level == "language" or place is None:
                by_language[language] = (*by_language.get(language, ()), *found)
            else:
                terms[place] = replace(terms[place], fields=(*terms[place].fields, *found))
        return replace(entry, terms=terms, fields=tuple(fields), language_fields=by_language)

    def _id(self, row: Row) -> str | None:
        text = "" if self.id_index is None else row.cell(self.id_index).strip()
        return text if text and (self.is_own_export or not is_blank_id(text)) else None

    def _definitions(self, row: Row) -> dict[str, str]:
        return {
            language_of(row): row.cell(index) for index, language_of in self.definitions if row.cell(index)
        }

    def _terms(self, row: Row) -> Terms:
        terms: Terms = []
        for cells in self.terms:
            cell = row.cell(cells.index)
            if not cell.strip():
                if not (self.is_own_export and cells.index == 1 and row.cell(3) == "untranslated"):
                    continue
                cell = row.cell(0)
            standing = cells.standing
            for index, kind, name in cells.marks:
                standing = standing.joined(self.statuses.standing(kind, name, row.cell(index)))
            language = cells.language_of(row)
            may_hold_ban = bool(terms) and terms[0][0] != language and not self.is_own_export
            for place, text in enumerate(cells.split(cell) or [""]):
                if may_hold_ban and (banned := without_ban(text, terms[0][1])):
                    terms.append((language, banned, standing.joined(DEPRECATED)))
                else:
                    # Of several terms in a cell, only the first can be the preferred one.
                    terms.append((language, text, standing.joined(ADMITTED) if place else standing))
        return terms

    def _joined_by_id(self, rows: Iterable[Row]) -> Iterator[Entry]:
        """Each row holds one term, and the rows of a concept can be anywhere."""
        concepts: dict[str | int, list[Row]] = {}
        for row in rows:
            concepts.setdefault(self._id(row) or row.line, []).append(row)
        for first, *others in concepts.values():
            terms = [term for row in (first, *others) for term in self._terms(row)]
            definitions = {k: v for row in (*others[::-1], first) for k, v in self._definitions(row).items()}
            parts = [self._entry(row) for row in (first, *others)] if self.fields or self.remarks else []
            of_terms = [term.fields for part in parts for term in part.terms]
            entry = Entry(f"{self.unit} {first.line}", self._id(first), ranked(terms, of_terms), definitions)
            yield reduce(with_fields_of, parts, entry)

    def _distinct_decimals(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """A spreadsheet keeps 1.1 and 1.10 as one number, so such an id cannot join rows."""

        def is_decimal(entry: Entry) -> bool:
            has_source = entry.terms[0].language == self.columns.languages[0]
            return has_source and bool(DECIMAL_ID.fullmatch(entry.id or ""))

        return kept_apart(entries, is_decimal, ". Format the ids as text")

    def _with_continuations(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """A row with a translation and no source term may give another translation of the row above."""
        source, chosen = self.columns.languages[0], self.columns.options.continued_rows
        above: Entry | None = None
        doubtful: list[Entry] = []
        for entry in entries:
            has_source = any(term.language == source for term in entry.terms)
            is_orphan = bool(entry.terms) and not has_source and chosen is not False
            # Where concepts have ids, a row without its own is no concept.
            if above and is_orphan and entry.id in (None, above.id) and (chosen or above.id):
                above = _continued(above, entry)
                continue
            if is_orphan and not entry.id and entry.terms[0].status != "deprecated":
                doubtful += [] if chosen or is_sign(entry.terms[0].text) else [entry]
            if above:
                yield above
            above = entry if has_source else None
            if not has_source:
                yield entry
        if above:
            yield above
        if len(doubtful) > 1:
            raise ChoiceNeeded(
                f"{len(doubtful):,} rows have a translation and nothing in the source column, such as "
                f"{excerpt(doubtful[0].terms[0].text)} in {doubtful[0].location}. What are they?",
                PossibleAnswer("More translations of the row above", {"continued_rows": True}),
                PossibleAnswer("Incomplete rows, to skip", {"continued_rows": False}),
            )


def _continued(above: Entry, entry: Entry) -> Entry:
    has_preferred = {term.language for term in above.terms if term.status == "preferred"}
    more = [
        replace(term, status="admitted")
        if term.status == "preferred" and term.language in has_preferred
        else term
        for term in entry.terms
    ]
    remark: tuple[OddKind, str] = ("merged", f"{entry.location} has no source term, and continues it")
    return replace(with_fields_of(above, entry), terms=above.terms + more, remarks=(*above.remarks, remark))


def with_fields_of(entry: Entry, other: Entry) -> Entry:
    """With those of the concept and its languages that another row of it has."""
    by_language = {
        language: entry.language_fields.get(language, ()) + fields
        for language, fields in other.language_fields.items()
    }
    fields = tuple(dict.fromkeys(entry.fields + other.fields))
    return replace(entry, fields=fields, language_fields=entry.language_fields | by_language)
