"""Choose among tab, semicolon, comma and no delimiter. Terms hold commas, so a comma alone proves nothing."""

import re
from contextlib import suppress

from termloom.formats.errors import FormatError
from termloom.formats.options import Delimiter, ReadOptions
from termloom.formats.table.header import recognise_header
from termloom.formats.table.rows import SEPARATORS, Line, Row, split_rows

_DELIMITERS: tuple[Delimiter, ...] = ("tab", "semicolon", "comma")
# As in "Diabetes mellitus, type 2", "1,25-dihydroxyvitamin D" and "46,XY".
_PUNCTUATION = re.compile(r"[,;] |\d[,;]\d|\b\d\d,X")


def sample_rows(lines: list[Line], delimiter: Delimiter) -> list[Row]:
    """The rows up to the first fault, which is left for the full reading to report."""
    rows: list[Row] = []
    with suppress(FormatError):
        rows.extend(split_rows(lines, delimiter))
    return rows


def detect_delimiter(lines: list[Line], options: ReadOptions) -> Delimiter:
    tables = {delimiter: sample_rows(lines, delimiter) for delimiter in _DELIMITERS}
    headers = {delimiter: recognise_header(rows, options) for delimiter, rows in tables.items()}
    widths = {delimiter: len(header.cells) for delimiter, header in headers.items() if header}
    for delimiter, width in widths.items():
        if width > 1 and (_is_plain_header(headers[delimiter]) or _share_split(tables[delimiter]) > 0.5):
            return delimiter

    wants_columns = max(len(options.languages), len(options.columns or ()), len(options.roles or ())) > 1
    if widths.get("tab") == 1 and not wants_columns:
        return "none"
    if _share_split(tables["tab"]) >= 0.5:
        return "tab"
    if wants_columns:
        best = max(_DELIMITERS, key=lambda delimiter: _share_split(tables[delimiter]))
        return best if _share_split(tables[best]) > (0 if best == "tab" else 0.5) else "none"
    return next((name for name in _DELIMITERS if _is_table(tables[name], SEPARATORS[name])), "none")


def _share_split(rows: list[Row]) -> float:
    return sum(len(row.cells) > 1 for row in rows) / max(len(rows), 1)


def _is_plain_header(header: Row | None) -> bool:
    """False for a term that splits into a known name and a remark, such as "Name, family"."""
    return header is not None and not header.cells[1].startswith(" ")


def _is_table(rows: list[Row], separator: str) -> bool:
    """Whether nearly every row is split at a place where no term would have punctuation."""
    split = sum(
        separator in _PUNCTUATION.sub("", separator.join(row.cells)) and len(row.cells) > 1 for row in rows
    )
    return len(rows) > 1 and split >= 0.8 * len(rows)
