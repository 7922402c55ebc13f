"""Split lines into cells.

Well-formed files are read as Python's `csv` reads them. That module is not used because it drops the
quotes of a typed `"Morning glory" anomaly`, and lets one unclosed quote swallow the lines below.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from termloom.formats.errors import FormatError
from termloom.formats.options import Delimiter
from termloom.formats.text import clean, excerpt

Line = tuple[int, str]

# A list splits at tabs too: no term holds one, so a second cell is a mistake to report.
SEPARATORS: dict[Delimiter, str] = {"tab": "\t", "semicolon": ";", "comma": ",", "none": "\t"}

_MAX_LINES_IN_CELL = 200
_PADDING = r"[^\S\t]*+"
_QUOTED_TEXT = r'((?:[^"]|"")*+)'
_UNCLOSED_CELL = re.compile(rf'{_PADDING}"{_QUOTED_TEXT}')
_CLOSED_CELL = {
    separator: re.compile(rf'{_PADDING}"{_QUOTED_TEXT}"[^\S{separator}]*+(?={separator}|\Z)')
    for separator in SEPARATORS.values()
}


class Row(NamedTuple):
    line: int
    cells: list[str]
    # What was left out of it, for the preview.
    remark: str = ""

    @property
    def filled(self) -> list[int]:
        """The indexes of the cells that are not blank."""
        return [index for index, cell in enumerate(self.cells) if clean(cell)]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def commonest_delimiter(header: str) -> Delimiter:
    return max(SEPARATORS, key=lambda name: header.count(SEPARATORS[name]))


def split_rows(lines: Iterable[Line], delimiter: Delimiter) -> Iterator[Row]:
    """Yield the rows that are not blank. A quoted cell may span lines."""
    separator = SEPARATORS[delimiter]
    remaining = iter(lines)
    for number, text in remaining:
        cells = _split_quoted(number, text, remaining, separator) if '"' in text else text.split(separator)
        if cells[0][:1].isalnum() or any(map(clean, cells)):
            yield Row(number, cells[:1] if delimiter == "none" and not clean("".join(cells[1:])) else cells)


def _split_quoted(number: int, text: str, following: Iterator[Line], separator: str) -> list[str]:
    cells = []
    start = 0
    while start <= len(text):
        if _UNCLOSED_CELL.fullmatch(text, start):
            text, start = _complete_cell(number, text[start:], following, separator), 0
        if quoted := _CLOSED_CELL[separator].match(text, start):
            cells.append(quoted[1].replace('""', '"'))
            start = quoted.end() + 1
        else:
            cells.append(text[start:].partition(separator)[0])
            start += len(cells[-1]) + 1
    return cells


def _complete_cell(number: int, opening: str, following: Iterator[Line], separator: str) -> str:
    """Add lines to an opened cell until its quote closes."""
    text = opening
    for _, line in islice(following, _MAX_LINES_IN_CELL):
        text += "\n" + line
        if not _UNCLOSED_CELL.fullmatch(text):
            break
    if not _CLOSED_CELL[separator].match(text):
        raise FormatError(
            f"Line {number}: the quotation mark that opens {excerpt(opening)} is not closed. "
            "Close it or remove it."
        )
    return text
