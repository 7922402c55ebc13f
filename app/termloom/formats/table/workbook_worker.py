"""Print the cells of a workbook as lines of JSON. `workbook` runs this file as a program.

calamine allocates the whole rectangle between a sheet's corners, and aborts its process if that fails: two
cells far apart are enough. So it gets a process of its own, with limits. To start quickly, this file imports
nothing else from `formats`.
"""

import datetime
import json
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from termloom.process_limits import confine

MAX_CELLS = 20_000_000
MAX_COLUMNS = 1000
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_CPU_SECONDS = 120
ROWS_PER_LINE = 1000

# The first row, the column and the last row of a merged cell.
Span = tuple[int, int, int]


def cell_text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            # A spreadsheet keeps 15 digits; any more are noise from binary fractions.
            return str(int(value)) if value.is_integer() else f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return str(value)


def filled_rows(sheet: CalamineSheet, merged: list[Span]) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged over several rows counts for each of them."""
    if sheet.start is None:
        return
    starts: dict[int, list[Span]] = defaultdict(list)
    for span in merged:
        starts[span[0]].append(span)
    carried: dict[int, tuple[str, int]] = {}
    # The rows come from the top of the sheet, but the cells only from the first column in use.
    margin = [""] * sheet.start[1]
    for index, values in enumerate(sheet.iter_rows()):
        cells = margin + [value if isinstance(value, str) else cell_text(value) for value in values]
        carried = {column: each for column, each in carried.items() if each[1] >= index}
        carried |= {
            column: (cells[column], last) for _, column, last in starts.get(index, ()) if column < len(cells)
        }
        if "".join(cells).strip():
            for column, (text, _) in carried.items():
                cells[column] = cells[column] or text
            yield index + 1, cells


def merged_cells(path: str, sheet: CalamineSheet) -> list[Span]:
    if (ranges := sheet.merged_cell_ranges) is not None:
        return [(top, left, bottom) for (top, left), (bottom, _) in ranges if bottom > top]
    return list(merged_cells_of_ods(path, sheet.name))


def merged_cells_of_ods(path: str, sheet: str) -> Iterator[Span]:
    """calamine does not give them for this format."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    name, row, rows, column = "", 0, 0, 0
    spans: list[Span] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name, row, rows, column
        if tag == "table:table":
            name, row, rows = attributes.get("table:name", ""), 0, 0
        elif tag == "table:table-row":
            row, rows, column = row + rows, int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if name == sheet and (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                spans.append((row, column, row + height - 1))
            column += int(attributes.get("table:number-columns-repeated", 1))

    if b"number-rows-spanned" in content:
        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        parser.Parse(content, True)
    return iter(spans)


def messages(path: str, chosen: str | None, max_rows: int | None) -> Iterator[dict[str, object]]:
    # Given a path, calamine would go by its ending.
    with Path(path).open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    yield {"sheets": [each.name for each in sheets]}
    by_number = {str(number): each.name for number, each in enumerate(sheets, start=1)}
    if chosen is not None and chosen not in by_number.values():
        chosen = by_number.get(chosen)
        if chosen is None:
            yield {"fault": "sheet"}
    for each in sheets:
        if each.name == chosen or (chosen is None and each.visible == SheetVisibleEnum.Visible):
            sheet = workbook.get_sheet_by_name(each.name)
            if sheet.height * sheet.width > MAX_CELLS or (sheet.end and sheet.end[1] >= MAX_COLUMNS):
                raise MemoryError
            rows = islice(filled_rows(sheet, merged_cells(path, sheet)), max_rows)
            while batch := list(islice(rows, ROWS_PER_LINE)):
                yield {"sheet": each.name, "rows": batch}


def main() -> None:
    confine(MAX_MEMORY_BYTES, MAX_CPU_SECONDS)
    try:
        for message in messages(*json.loads(sys.argv[1])):
            print(json.dumps(message), flush=True)
    except PasswordError:
        print(json.dumps({"fault": "password"}))
    except MemoryError:
        print(json.dumps({"fault": "size"}))


if __name__ == "__main__":
    main()
