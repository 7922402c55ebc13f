"""Write TSV for programs: every cell exact, quoted as Python's `csv` does."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain


def write_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield the header and then each row, as one line ending in a line feed. None is an empty cell."""
    for row in chain([header], rows):
        line = io.StringIO()
        # With its own line end, CRLF, the writer quotes cells that hold either character.
        csv.writer(line, delimiter="\t").writerow(row)
        yield line.getvalue().removesuffix("\r\n") + "\n"
