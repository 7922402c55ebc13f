"""Print the cells of a workbook as lines of JSON. `workbook` runs this file as a program.

calamine allocates the whole rectangle between a sheet's corners, and aborts its process if that fails: two
cells far apart are enough. So it gets a process of its own, with limits. To start quickly, this file imports
nothing from Termloom.
"""

import datetime
import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

MAX_CELLS = 20_000_000
MAX_COLUMNS = 1000
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_CPU_SECONDS = 120
ROWS_PER_LINE = 1000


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


def filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.start is None:
        return
    # The rows come from the top of the sheet, but the cells only from the first column in use.
    margin = [""] * sheet.start[1]
    for number, values in enumerate(sheet.iter_rows(), start=1):
        cells = [value if isinstance(value, str) else cell_text(value) for value in values]
        if "".join(cells).strip():
            yield number, margin + cells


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
            rows = islice(filled_rows(sheet), max_rows)
            while batch := list(islice(rows, ROWS_PER_LINE)):
                yield {"sheet": each.name, "rows": batch}


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        for message in messages(*json.loads(sys.argv[1])):
            print(json.dumps(message), flush=True)
    except PasswordError:
        print(json.dumps({"fault": "password"}))
    except MemoryError:
        print(json.dumps({"fault": "size"}))


if __name__ == "__main__":
    main()
