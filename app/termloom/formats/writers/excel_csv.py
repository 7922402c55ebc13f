"""CSV that Excel opens as UTF-8, and in which no cell is a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from termloom.formats.writers import table
from termloom.formats.writers.records import Dictionary

# A cell that already looks guarded is guarded again, so that a reader can always take one apostrophe off.
_NEEDS_GUARD = re.compile(r"'*[=+\-@]")


def write(dictionary: Dictionary) -> Iterator[bytes]:
    return write_table(*table.of(dictionary))


def write_table(header: Sequence[str], rows: table.Rows) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(f"'{cell}" if _NEEDS_GUARD.match(cell) else cell for cell in row)
        yield line.getvalue().encode()
