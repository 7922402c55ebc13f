"""Read a CSV file, a TSV file or a list of one term per line."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from termloom.formats.containers import first_bytes
from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.options import Delimiter, ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.table.delimiters import detect_delimiter
from termloom.formats.table.header import find_header
from termloom.formats.table.rows import Line, Row, split_rows
from termloom.formats.table.table import SAMPLE_ROWS, Table
from termloom.formats.table.wide_rows import WideRows
from termloom.formats.text import clean, excerpt

_FORMATS: dict[Delimiter, str] = {"tab": "tsv", "comma": "csv", "semicolon": "csv", "none": "list"}
# Excel's hint at the delimiter, and the fence around a table that was copied from Markdown.
_WRAPPING = re.compile(r"sep=[,;\t]|```\w*")
# "CSV for Excel" puts one more apostrophe before a cell that could be taken for a formula.
_GUARDED = re.compile(r"'+[=+\-@]")


def read_table(path: Path, options: ReadOptions, max_rows: int | None = None) -> RawFile:
    file = open_text(path, options)
    lines = table_lines(file)
    start = _first_lines(lines)
    delimiter = options.delimiter or detect_delimiter([line for line in start if clean(line[1])], options)
    rows: Iterator[Row] = islice(split_rows(chain(start, lines), delimiter), max_rows)
    if _FORMATS[delimiter] == "csv" and first_bytes(path, 3) == codecs.BOM_UTF8:
        rows = _unguarded(rows)
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        raise FormatError("The file is empty. Give it one term, or one pair of terms, per line.")

    header = find_header(sample, options)
    wide_rows = WideRows(sample, header, delimiter, options)
    table = Table.of(map(wide_rows.trimmed, chain(sample, rows)), options, "line")
    if header is None and options.delimiter is None:
        table.columns.warnings.extend(_warnings_about_delimiter(sample))
    read = table.as_file(_FORMATS[delimiter], encoding=file.encoding, delimiter=delimiter)
    return replace(read, entries=chain(wide_rows.refusal(), read.entries))


def table_lines(file: TextFile) -> Iterator[Line]:
    return (line for line in file.lines() if not _WRAPPING.fullmatch(line[1]))


def _first_lines(lines: Iterator[Line]) -> list[Line]:
    """With enough that are not blank to judge the file by."""
    start: list[Line] = []
    while sum(1 for _, text in start if text.strip()) < SAMPLE_ROWS / 2:
        if not (more := list(islice(lines, max(SAMPLE_ROWS, len(start))))):
            break
        start += more
    return start


def _unguarded(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        yield Row(row.line, [cell[1:] if _GUARDED.match(cell) else cell for cell in row.cells])


def _warnings_about_delimiter(rows: list[Row]) -> Iterator[str]:
    if comment := next((row for row in rows if clean(row.cells[0]).startswith("# ")), None):
        quoted = excerpt(" ".join(comment.cells))
        yield f"{quoted} is read as a term. If it is a comment, choose the OmegaT format."
    for mark in ",;|":
        if len(rows) > 1 and all(len(row.cells) == 1 and mark in row.cells[0] for row in rows):
            yield f"Every line holds “{mark}”, yet is read as one term. Check the delimiter."
