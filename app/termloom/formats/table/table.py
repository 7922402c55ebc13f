"""What rows of cells mean, wherever they came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from termloom.formats.errors import FormatError
from termloom.formats.language_evidence import find_swap
from termloom.formats.languages import UNDETERMINED
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded
from termloom.formats.reading import RawFile
from termloom.formats.records import PREVIEW_ROWS, Entry, Layout
from termloom.formats.spool import Spool
from termloom.formats.table.cells import meaning_of_line_breaks, require_meaning_of_semicolons
from termloom.formats.table.columns import ColumnRole, Columns, describe, named_languages
from termloom.formats.table.contents import contents
from termloom.formats.table.entries import EntryMaker
from termloom.formats.table.field_columns import columns_left_out
from termloom.formats.table.header import Header, doubt_about_header, find_header
from termloom.formats.table.roles import assign_roles
from termloom.formats.table.rows import Row
from termloom.formats.text import excerpt, shortened

SAMPLE_ROWS = 1000
MAX_COLUMNS = 1000


@dataclass(frozen=True)
class Table:
    header: Header | None
    body: Spool[Row]
    columns: Columns
    # What messages call a row: a text file has lines.
    unit: str

    @classmethod
    def of(cls, rows: Iterable[Row], options: ReadOptions, unit: str) -> "Table":
        remaining = iter(rows)
        sample = list(islice(remaining, SAMPLE_ROWS))
        header = find_header(sample, options)
        body = Spool(_below(header, sample))
        body.extend(_below(header, remaining))
        names = header.names if header else [""] * max(len(row.cells) for row in body)
        if len(names) > MAX_COLUMNS:
            raise FormatError(
                f"The table has more than the limit of {MAX_COLUMNS:,} columns. Check the delimiter."
            )
        columns = assign_roles(describe(names, contents(body, len(names)), options.languages), body, options)
        if header is None and (doubt := doubt_about_header(sample, options)):
            columns.questions.insert(0, doubt)
        _check_order(columns, body)
        columns.warnings[:0] = _warnings_about_header(sample, header, options, unit)
        return cls(header, body, columns, unit)

    def read_as(self, options: ReadOptions) -> "Table":
        return self.of(chain(self.header.rows if self.header else (), self.body), options, self.unit)

    def as_file(self, format: str, **details: object) -> RawFile:
        """`details` are the fields of the layout that only its kind of file has."""
        layout = replace(self._layout(format), **details)  # type: ignore[arg-type]
        return RawFile(
            format, layout.encoding, self.entries(), layout, is_own_export=self.columns.is_own_export
        )

    def entries(self) -> Iterator[Entry]:
        columns = self.columns
        if columns.questions:
            raise columns.questions[0]
        self._require_term_columns()
        line_breaks = meaning_of_line_breaks(columns, self.body, self.unit)
        require_meaning_of_semicolons(columns, self.body, self.unit)
        yield from EntryMaker(columns, self.unit, line_breaks).entries(self.body)

    def _layout(self, format: str) -> Layout:
        columns, left_out = self.columns.all, dict(columns_left_out(self.columns))
        return Layout(
            format=format,
            header=self.header is not None,
            column_names=[shortened(column.name) or f"Column {column.index + 1}" for column in columns],
            roles=[str(role) for role in self.columns.roles],
            rows=[
                [shortened(row.cell(each.index)) for each in columns]
                for row in islice(self.body, PREVIEW_ROWS)
            ],
            languages=named_languages(columns),
            warnings=[*self.columns.warnings, *self._warnings_about_cells()],
            left_out=list(left_out),
            left_out_languages={sentence: tag for sentence, tag in left_out.items() if tag is not None},
        )

    def _require_term_columns(self) -> None:
        columns = self.columns
        if self.header and not self.body:
            raise FormatError(
                f"The file has no terms: nothing follows the header on {self.unit} {self.header.line}."
            )
        found = ", ".join(map(str, columns.all))
        missing = " or ".join(columns.languages_without_terms)
        if missing == UNDETERMINED:
            raise FormatError(
                f"No column is named by its language. The file has {found}. Give the languages."
            )
        if missing and len(columns.all) == 1 and len(columns.languages) > 1:
            raise FormatError(
                f"No column holds terms in {missing}: the file has only one. "
                "Put each translation in a second column, after a tab, comma or semicolon."
            )
        if missing:
            raise FormatError(
                f"No column is known to hold terms in {missing}. The file has {found}. "
                "Choose the term columns, or name them by their language in a header."
            )
        if not any(each.content.filled for each in columns.taken_as("term") + columns.taken_as("synonyms")):
            taken = " and ".join(map(str, columns.taken_as("term")))
            raise FormatError(
                f"The file has no terms: there is nothing in {taken}. Choose the columns that hold them."
            )

    def _warnings_about_cells(self) -> Iterator[str]:
        for column in self.columns.free if self.header else ():
            if column.content.values and not column.name and not column.content.are_numbers:
                example = excerpt(column.content.values[0])
                yield f"{column.title} has no name and is left out. It holds {example}."
        for column in () if self.columns.is_own_export else self.columns.taken_as("term"):
            if barred := next((value for value in column.content.values if "|" in value), None):
                yield (
                    rf"A cell such as {excerpt(barred)} is read as synonyms. Write \| for a bar in a term."
                    if column.language
                    else f"A cell such as {excerpt(barred)} is read as one term. "
                    "If it holds synonyms, name its column by its language."
                )


def _check_order(columns: Columns, body: Iterable[Row]) -> None:
    if len(columns.languages) != 2 or columns.taken_as("language") or columns.languages_without_terms:
        return
    source, target = (columns.taken_as("term", language)[0] for language in columns.languages)
    swap = find_swap(((row.cell(source.index), row.cell(target.index)) for row in body), *columns.languages)
    if swap is None:
        return
    if columns.options.columns or columns.is_given(source) or not swap.is_sure:
        columns.warnings.insert(0, f"{swap.cause} Check which is which.")
        return
    first, second = (ColumnRole("term", language) for language in columns.languages)
    swapped = columns.answer("Swap them", {source: second, target: first})
    kept = columns.answer("They are right", {source: first, target: second})
    columns.questions.append(ChoiceNeeded(f"{swap.cause} Which is which?", swapped, kept))


def _below(header: Header | None, rows: Iterable[Row]) -> Iterator[Row]:
    """Joined files repeat their header. In a single column, though, "term" can well be a term."""
    repeated = [row.cells for row in header.rows if len(row.filled) > 1] if header else []
    return (row for row in rows if row.line > (header.line if header else 0) and row.cells not in repeated)


def _warnings_about_header(
    rows: list[Row], header: Header | None, options: ReadOptions, unit: str
) -> Iterator[str]:
    def quote(row: Row) -> str:
        return excerpt(" ".join(row.cells))

    if header and (title := rows[: rows.index(header.rows[0])]):
        yield (
            f"What stands above the header on {unit} {header.rows[0].line} is left out as a title: "
            f"{', '.join(map(quote, title[:10]))}."
        )
    if header is None and options.header is None:
        yield f"No header was recognised, so the terms start at {quote(rows[0])}."
