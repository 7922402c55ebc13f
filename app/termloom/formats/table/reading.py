"""Read a CSV file, a TSV file or a list of one term per line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from termloom.formats.decoding import detect_encoding, encoding_name, read_lines
from termloom.formats.errors import FormatError
from termloom.formats.languages import is_among
from termloom.formats.options import Delimiter, ReadOptions
from termloom.formats.records import PREVIEW_ROWS, Entry, Layout
from termloom.formats.table.delimiters import detect_delimiter, sample_rows
from termloom.formats.table.entries import make_entry
from termloom.formats.table.header import find_header
from termloom.formats.table.roles import Columns, assign_roles, named_languages
from termloom.formats.table.rows import Line, Row, split_rows
from termloom.formats.table.warnings import doubts_about_encoding, doubts_about_rows
from termloom.formats.text import clean, excerpt

_SAMPLE_LINES = 1000
_FORMATS: dict[Delimiter, str] = {"tab": "tsv", "comma": "csv", "semicolon": "csv", "none": "list"}
# Excel's hint at the delimiter, and the fence around a table that was copied from Markdown.
_WRAPPING = re.compile(r"sep=[,;\t]|```\w*")


def read_table(path: Path, options: ReadOptions) -> "TableReading":
    may_be_japanese = not options.languages or is_among("ja", options.languages)
    encoding = encoding_name(options.encoding or detect_encoding(path, may_be_japanese))
    lines = list(islice((line for line in _lines(path, encoding) if clean(line[1])), _SAMPLE_LINES))
    delimiter = options.delimiter or detect_delimiter(lines, options)
    # With no sound row to go by, splitting again raises the fault that stopped the sample.
    rows = sample_rows(lines, delimiter) or list(split_rows(lines, delimiter))
    if not rows:
        raise FormatError("The file is empty. Give it one term, or one pair of terms, per line.")

    header = find_header(rows, options)
    body = [row for row in rows if header is None or row.line > header.line]
    columns = assign_roles(header, body, options)
    warnings = [
        *doubts_about_encoding(encoding, options),
        *doubts_about_rows(rows, header, options),
        *columns.warnings,
    ]
    return TableReading(path, encoding, delimiter, header, body, columns, warnings)


@dataclass(frozen=True)
class TableReading:
    path: Path
    encoding: str
    delimiter: Delimiter
    header: Row | None
    first_rows: list[Row]
    columns: Columns
    warnings: list[str]

    @property
    def layout(self) -> Layout:
        columns = self.columns.all
        return Layout(
            format=_FORMATS[self.delimiter],
            encoding=self.encoding,
            delimiter=self.delimiter,
            header=self.header is not None,
            column_names=[column.name or f"Column {column.number}" for column in columns],
            roles=[str(role) for role in self.columns.roles],
            rows=[
                [clean(row.cell(index)) for index in range(len(columns))]
                for row in self.first_rows[:PREVIEW_ROWS]
            ],
            languages=named_languages(columns) or list(self.columns.languages),
            warnings=self.warnings + self._missing_columns(),
        )

    def entries(self) -> Iterator[Entry]:
        if problems := self._missing_columns():
            raise FormatError(problems[0])
        roles = self.columns.roles
        has_terms = False
        for row in self._body():
            entry = make_entry(row, roles)
            has_terms = has_terms or bool(entry.terms)
            yield entry
        if not has_terms:
            raise FormatError(self._why_no_terms())

    def _body(self) -> Iterator[Row]:
        width = self._allowed_width()
        for row in split_rows(_lines(self.path, self.encoding), self.delimiter):
            if self.header and (row.line <= self.header.line or _repeats(row, self.header)):
                continue
            if width and len(row.cells) > width and row.filled[-1] >= width:
                raise FormatError(self._why_too_wide(row, width))
            yield row

    def _allowed_width(self) -> int | None:
        """A cell past this many means that a term was cut in two. None where rows may differ."""
        if self.delimiter == "none":
            return 1
        if self.header:
            return len(self.header.cells)
        if self.delimiter == "tab":
            return None
        counts = Counter(len(row.cells) for row in self.first_rows if len(row.cells) > 1)
        return max(sorted(counts), key=counts.__getitem__, default=1)

    def _why_too_wide(self, row: Row, width: int) -> str:
        surplus = excerpt(row.cells[row.filled[-1]])
        if self.delimiter == "none":
            return (
                f"Line {row.line} has a tab before {surplus}, in a list of one term per line. "
                "Remove the tab, or choose tab as the delimiter."
            )
        return (
            f"Line {row.line} has {len(row.cells)} cells and the table {width}: {surplus} is left over. "
            f'Put quotes (") around a cell that holds a {self.delimiter}, or name the column.'
        )

    def _missing_columns(self) -> list[str]:
        missing = " or ".join(self.columns.languages_without_terms)
        if not missing:
            return []
        if self.delimiter == "none" and len(self.columns.languages) > 1:
            return [
                f"No column holds terms in {missing}: the file has only one. "
                "Put a tab, comma or semicolon between each term and its translation."
            ]
        found = ", ".join(map(str, self.columns.all))
        return [
            f"No column is known to hold terms in {missing}. The file has {found}. "
            "Choose the term columns, or name them by their language in a header."
        ]

    def _why_no_terms(self) -> str:
        if self.header and not self.first_rows:
            return f"The file has no terms: nothing follows the header on line {self.header.line}."
        taken = " and ".join(str(each) for each in self.columns.all if each.role and each.role.kind == "term")
        return f"The file has no terms: there is nothing in {taken}. Choose the columns that hold them."


def _lines(path: Path, encoding: str) -> Iterator[Line]:
    return (line for line in read_lines(path, encoding) if not _WRAPPING.fullmatch(line[1]))


def _repeats(row: Row, header: Row) -> bool:
    """Joined files repeat their header. In a single column, though, "term" can well be a term."""
    return row.cells == header.cells and len(header.filled) > 1
