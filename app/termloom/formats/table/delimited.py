"""Read a CSV file, a TSV file or a list of one term per line."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from termloom.formats.decoding import encoding_of, read_lines, warnings_about_encoding
from termloom.formats.errors import FormatError
from termloom.formats.options import Delimiter, ReadOptions
from termloom.formats.records import Entry, Layout
from termloom.formats.table.delimiters import detect_delimiter, sample_rows
from termloom.formats.table.rows import Line, Row, split_rows
from termloom.formats.table.table import SAMPLE_ROWS, Table
from termloom.formats.table.warnings import warnings_about_delimiter
from termloom.formats.text import clean, excerpt

_FORMATS: dict[Delimiter, str] = {"tab": "tsv", "comma": "csv", "semicolon": "csv", "none": "list"}
# Excel's hint at the delimiter, and the fence around a table that was copied from Markdown.
_WRAPPING = re.compile(r"sep=[,;\t]|```\w*")
# "CSV for Excel" puts one more apostrophe before a cell that could be taken for a formula.
_GUARDED = re.compile(r"'+[=+\-@]")


def read_table(path: Path, options: ReadOptions) -> "DelimitedReading":
    encoding = encoding_of(path, options)
    lines = list(islice((line for line in table_lines(path, encoding) if clean(line[1])), SAMPLE_ROWS))
    delimiter = options.delimiter or detect_delimiter(lines, options)
    # With no sound row to go by, splitting again raises the fault that stopped the sample.
    rows = sample_rows(lines, delimiter) or list(split_rows(lines, delimiter))
    if not rows:
        raise FormatError("The file is empty. Give it one term, or one pair of terms, per line.")

    with path.open("rb") as file:
        is_for_excel = _FORMATS[delimiter] == "csv" and file.read(3) == codecs.BOM_UTF8
    table = Table.of(list(_unguarded(rows)) if is_for_excel else rows, options, "line")
    warnings = [
        *warnings_about_encoding(encoding, options),
        *warnings_about_delimiter(rows, table.header, options),
    ]
    return DelimitedReading(path, encoding, delimiter, is_for_excel, table, warnings)


def table_lines(path: Path, encoding: str) -> Iterator[Line]:
    return (line for line in read_lines(path, encoding) if not _WRAPPING.fullmatch(line[1]))


@dataclass(frozen=True)
class DelimitedReading:
    path: Path
    encoding: str
    delimiter: Delimiter
    is_for_excel: bool
    table: Table
    warnings: list[str]

    @cached_property
    def layout(self) -> Layout:
        layout = self.table.layout(_FORMATS[self.delimiter])
        warnings = layout.warnings + self.warnings + self._missing_columns()
        return replace(layout, encoding=self.encoding, delimiter=self.delimiter, warnings=warnings)

    def entries(self) -> Iterator[Entry]:
        if problems := self._missing_columns():
            raise FormatError(problems[0])
        yield from self.table.entries(self._body())

    def _body(self) -> Iterator[Row]:
        width = self._allowed_width()
        rows = split_rows(table_lines(self.path, self.encoding), self.delimiter)
        for row in self.table.body(_unguarded(rows) if self.is_for_excel else rows):
            if width and len(row.cells) > width and row.filled[-1] >= width:
                raise FormatError(self._why_too_wide(row, width))
            yield row

    def _allowed_width(self) -> int | None:
        """A cell past this many means that a term was cut in two. None where rows may differ."""
        if self.delimiter == "none":
            return 1
        if self.table.header:
            return len(self.table.header.cells)
        if self.delimiter == "tab":
            return None
        counts = Counter(len(row.cells) for row in self.table.first_rows if len(row.cells) > 1)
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
        missing = " or ".join(self.table.columns.languages_without_terms)
        if missing and self.delimiter == "none" and len(self.table.columns.languages) > 1:
            return [
                f"No column holds terms in {missing}: the file has only one. "
                "Put a tab, comma or semicolon between each term and its translation."
            ]
        return self.table.missing_columns()


def _unguarded(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        yield Row(row.line, [cell[1:] if _GUARDED.match(cell) else cell for cell in row.cells])
