"""An Excel workbook in which every cell is text."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from termloom.formats.writers import table
from termloom.formats.writers.records import Dictionary

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Excel's limit, less the header. Further rows go on further sheets.
ROWS_PER_SHEET = 2**20 - 1
COLUMN_WIDTHS = {"id": 16, "status": 14, "definition": 80, "accepted_in_bulk": 18}
CHUNK_BYTES = 2**16


def write(dictionary: Dictionary) -> Iterator[bytes]:
    """XlsxWriter zips a workbook only once it is whole, so the rows wait on disk."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "dictionary.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
            _fill(workbook, *table.of(dictionary))
        with path.open("rb") as file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _fill(workbook: Workbook, header: Sequence[str], rows: table.Rows) -> None:
    # With the format "@" a cell stays text even when someone edits it.
    text = workbook.add_format({"num_format": "@"})
    heading = workbook.add_format({"num_format": "@", "bold": True})

    def add_sheet() -> Worksheet:
        number = len(workbook.worksheets()) + 1
        sheet: Worksheet = workbook.add_worksheet("Dictionary" if number == 1 else f"Dictionary {number}")
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(header):
            sheet.set_column(column, column, COLUMN_WIDTHS.get(name, 40), text)
            sheet.write_string(0, column, name, heading)
        return sheet

    sheet, line = add_sheet(), 0
    for row in rows:
        if line == ROWS_PER_SHEET:
            sheet, line = add_sheet(), 0
        line += 1
        for column, cell in enumerate(row):
            if cell:
                sheet.write_string(line, column, cell, text)
