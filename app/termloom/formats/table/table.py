"""What rows of cells mean, wherever they came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from termloom.formats.errors import FormatError
from termloom.formats.languages import UNDETERMINED
from termloom.formats.options import ReadOptions
from termloom.formats.records import PREVIEW_ROWS, Entry, Layout
from termloom.formats.table.columns import ColumnRole, Columns, named_languages
from termloom.formats.table.entries import EntryMaker
from termloom.formats.table.header import find_header
from termloom.formats.table.roles import assign_roles
from termloom.formats.table.rows import Row
from termloom.formats.table.swapped import warnings_about_order
from termloom.formats.table.warnings import warnings_about_cells, warnings_about_header
from termloom.formats.text import clean

SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Table:
    header: Row | None
    first_rows: list[Row]
    columns: Columns
    warnings: list[str]
    # What messages call a row: a text file has lines.
    unit: str

    @classmethod
    def of(cls, sample: list[Row], options: ReadOptions, unit: str) -> "Table":
        header = find_header(sample, options)
        body = [row for row in sample if header is None or row.line > header.line]
        columns = assign_roles(header, body, options)
        warnings = [*warnings_about_header(sample, header, options, unit), *columns.warnings]
        return cls(header, body, columns, warnings, unit)

    def layout(self, format: str) -> Layout:
        columns = self.columns.all
        return Layout(
            format=format,
            header=self.header is not None,
            column_names=[column.name or f"Column {column.number}" for column in columns],
            roles=[str(role) for role in self.columns.roles],
            rows=[
                [clean(row.cell(index)) for index in range(len(columns))]
                for row in self.first_rows[:PREVIEW_ROWS]
            ],
            languages=named_languages(columns),
            warnings=[*self._warnings_about_order(), *self.warnings, *warnings_about_cells(self.columns)],
        )

    def body(self, rows: Iterable[Row]) -> Iterator[Row]:
        header = self.header
        return (row for row in rows if not header or (row.line > header.line and not _repeats(row, header)))

    def entries(self, body: Iterable[Row]) -> Iterator[Entry]:
        maker = EntryMaker(self.columns, self.unit)
        has_terms = False
        for row in body:
            entry = maker.entry(row)
            has_terms = has_terms or bool(entry.terms)
            yield entry
        if not has_terms:
            raise FormatError(self._why_no_terms())

    def missing_columns(self) -> list[str]:
        if not (missing := " or ".join(self.columns.languages_without_terms)):
            return []
        found = ", ".join(map(str, self.columns.all))
        if missing == UNDETERMINED:
            return [f"No column is named by its language. The file has {found}. Give the languages."]
        return [
            f"No column is known to hold terms in {missing}. The file has {found}. "
            "Choose the term columns, or name them by their language in a header."
        ]

    def _warnings_about_order(self) -> Iterator[str]:
        languages = self.columns.languages
        if len(languages) == 2 and not self.columns.languages_without_terms:
            source, target = (
                self.columns.roles.index(ColumnRole("term", language)) for language in languages
            )
            pairs = [(row.cell(source), row.cell(target)) for row in self.first_rows]
            yield from warnings_about_order(pairs, *languages)

    def _why_no_terms(self) -> str:
        if self.header and not self.first_rows:
            return f"The file has no terms: nothing follows the header on {self.unit} {self.header.line}."
        taken = " and ".join(str(each) for each in self.columns.all if each.role and each.role.kind == "term")
        return f"The file has no terms: there is nothing in {taken}. Choose the columns that hold them."


def _repeats(row: Row, header: Row) -> bool:
    """Joined files repeat their header. In a single column, though, "term" can well be a term."""
    return row.cells == header.cells and len(header.filled) > 1
