"""Split the TSV of ontology tools, some of which quote cells and some of which never do."""

import re
from collections.abc import Iterator

from termloom.formats.decoding import TextFile
from termloom.formats.table.delimited import table_lines
from termloom.formats.table.rows import Line, Row, commonest_delimiter, split_rows
from termloom.formats.text import clean

_QUOTED = re.compile(r'\s*"((?:[^"]|"")*+)"\s*')


def rows_from(file: TextFile, marker: re.Pattern[str]) -> Iterator[Row]:
    """The rows that are not blank, from the first line that holds `marker`, which names the columns."""
    lines = [line for line in table_lines(file) if clean(line[1])]
    start = next((index for index, (_, text) in enumerate(lines) if marker.search(text)), None)
    if start is None:
        return
    header = lines[start][1]
    delimiter = commonest_delimiter(header)
    if delimiter != "tab" or '"' in header:
        yield from split_rows(lines[start:], delimiter)
    else:
        yield from _split_tabs(lines[start:], header.count("\t") + 1)


def _split_tabs(lines: list[Line], width: int) -> Iterator[Row]:
    """A line that is a whole row by itself is taken as one, whatever quotes it holds."""
    indexes = iter(range(len(lines)))
    for index in indexes:
        number, text = lines[index]
        cells = text.split("\t")
        if '"' not in text:
            yield Row(number, cells)
        elif len(cells) == width and (index + 1 == len(lines) or "\t" in lines[index + 1][1]):
            yield Row(number, [_unquoted(cell) for cell in cells])
        else:
            yield next(split_rows(_continued(lines, index, indexes), "tab"), Row(number, []))


def _continued(lines: list[Line], first: int, following: Iterator[int]) -> Iterator[Line]:
    yield lines[first]
    for index in following:
        yield lines[index]


def _unquoted(cell: str) -> str:
    """Programs quote a cell for the quotes in it, and Excel for a comma too. Other quotes are text."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted and re.search('[",;]', quoted[1]) else cell
