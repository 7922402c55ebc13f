"""Read a table from one sheet of an XLSX, ODS or XLS file."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions
from termloom.formats.records import Entry, Layout
from termloom.formats.table.table import SAMPLE_ROWS, Table
from termloom.formats.table.workbook import batches, workbook_format


@dataclass(frozen=True)
class SheetReading:
    path: Path
    format: str
    sheet: str
    sheets: list[str]
    is_chosen: bool
    table: Table

    @cached_property
    def layout(self) -> Layout:
        layout = self.table.layout(self.format)
        warnings = layout.warnings + self.table.missing_columns()
        if len(self.sheets) > 1 and not self.is_chosen:
            warnings.insert(0, f"Of the file's {len(self.sheets)} sheets, only “{self.sheet}” is read.")
        return replace(layout, sheet=self.sheet, sheets=self.sheets, warnings=warnings)

    def entries(self) -> Iterator[Entry]:
        if problems := self.table.missing_columns():
            raise FormatError(problems[0])
        with closing(batches(self.path, self.sheet)) as sheet:
            yield from self.table.entries(self.table.body(row for batch in sheet for row in batch.rows))


def read_spreadsheet(path: Path, options: ReadOptions) -> SheetReading:
    """Take the first sheet whose header names the term columns; failing that, the likeliest."""
    format = workbook_format(path)
    readings, faults = [], []
    with closing(batches(path, options.sheet, SAMPLE_ROWS)) as samples:
        for sheet, rows, sheets in samples:
            try:
                table = Table.of(rows, options, "row")
            except FormatError as fault:
                faults.append(fault)
                continue
            readings.append(SheetReading(path, format, sheet, sheets, options.sheet is not None, table))
            if _has_terms(table) and table.header and any(column.heading for column in table.columns.all):
                return readings[-1]
    if readings:
        return max(readings, key=lambda each: (_has_terms(each.table), len(each.table.first_rows)))
    empty = "The spreadsheet" if options.sheet is None else f"The sheet “{options.sheet}”"
    raise faults[0] if faults else FormatError(f"{empty} is empty. Give it a term, or a pair, per row.")


def _has_terms(table: Table) -> bool:
    return bool(table.first_rows) and not table.missing_columns()
