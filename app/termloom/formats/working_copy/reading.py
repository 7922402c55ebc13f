"""Read a working copy back, as whatever a spreadsheet program has saved it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from termloom.formats.containers import COMPOUND_START, ZIP_START, first_bytes
from termloom.formats.decoding import open_text
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions
from termloom.formats.table import workbook
from termloom.formats.table.delimited import table_lines
from termloom.formats.table.rows import Row, commonest_delimiter, split_rows
from termloom.formats.text import clean, excerpt, shortened
from termloom.formats.working_copy import columns
from termloom.formats.working_copy.keys import RowKey, Stamp

# A title may have been typed above the headings.
_ROWS_BEFORE_HEADINGS = 30


class CopiedRow(NamedTuple):
    line: int
    # By column, for the columns that are still there.
    cells: dict[str, str]
    key: RowKey | None


@dataclass
class WorkingCopy:
    stamps: set[Stamp] = field(default_factory=set)
    rows: list[CopiedRow] = field(default_factory=list)
    # The headings of the columns that the person has added or renamed.
    other_columns: list[str] = field(default_factory=list)


def stamp_of(path: Path, languages: Sequence[str]) -> Stamp | None:
    """Where the file is from, if it is a working copy. What else is wrong with it is for others to say."""
    try:
        for rows in _sheets(path, languages, _ROWS_BEFORE_HEADINGS + 10):
            if stamp := next(_stamps(rows), None):
                return stamp
    except FormatError:
        pass
    return None


def read(path: Path, languages: Sequence[str]) -> WorkingCopy:
    copy = WorkingCopy()
    for rows in _sheets(path, languages):
        copy.stamps.update(_stamps(rows[: _ROWS_BEFORE_HEADINGS + 10]))
        start = next((at for at, row in enumerate(rows[:_ROWS_BEFORE_HEADINGS]) if _is_headings(row)), None)
        if start is not None:
            _add_table(copy, rows[start], rows[start + 1 :])
    if not copy.stamps:
        raise FormatError(
            f"This file has no column “{columns.KEY}”, so it is no spreadsheet from the Dictionary page. "
            "Download one there, and edit that. Other files are imported on the overview."
        )
    if not copy.rows:
        raise FormatError(
            f"The file has no rows under headings such as “{columns.ID}” and “{columns.TRANSLATION}”. "
            "Put the row of headings back."
        )
    return copy


def _add_table(copy: WorkingCopy, headings: Row, rows: Sequence[Row]) -> None:
    names = [columns.named(cell) for cell in headings.cells]
    if doubled := next((name for name, count in Counter(names).items() if name and count > 1), None):
        raise FormatError(f"Two columns are headed {excerpt(doubled)}. Rename or delete the one to ignore.")
    copy.other_columns += [
        shortened(cell, 40)
        for cell, name in zip(headings.cells, names, strict=True)
        if clean(cell) and not name
    ]
    for row in rows:
        cells = {name: row.cell(place) for place, name in enumerate(names) if name and name != columns.KEY}
        key = next(filter(None, map(RowKey.read, reversed(row.cells))), None)
        if key or (clean("".join(cells.values())) and not _is_headings(row)):
            copy.rows.append(CopiedRow(row.line, cells, key))
        if key:
            copy.stamps.add(key.stamp)


def _is_headings(row: Row) -> bool:
    return len(set(map(columns.named, row.cells)) - {None}) > 1


def _stamps(rows: Sequence[Row]) -> Iterator[Stamp]:
    for cell in chain.from_iterable(row.cells for row in rows):
        if stamp := key.stamp if (key := RowKey.read(cell)) else Stamp.read(cell):
            yield stamp


def _sheets(path: Path, languages: Sequence[str], limit: int | None = None) -> list[list[Row]]:
    """The rows of each visible sheet, or only the first ones."""
    if first_bytes(path, 4) not in (ZIP_START, COMPOUND_START):
        return [_rows_of_text(path, languages, limit)]
    workbook.workbook_format(path)
    sheets: dict[str, list[Row]] = {}
    for batch in workbook.batches(path, None, limit):
        sheets.setdefault(batch.sheet, []).extend(batch.rows)
    return list(sheets.values())


def _rows_of_text(path: Path, languages: Sequence[str], limit: int | None) -> list[Row]:
    lines = table_lines(open_text(path, ReadOptions(languages=tuple(languages))))
    start = list(islice(lines, _ROWS_BEFORE_HEADINGS))
    headings = next((text for _, text in start if columns.KEY.casefold() in text.casefold()), "")
    delimiter = commonest_delimiter(headings)
    return list(islice(split_rows(chain(start, lines), delimiter), limit)) if headings else []
