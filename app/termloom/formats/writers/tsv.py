"""TSV for programs: every cell exact."""

from collections.abc import Iterator, Sequence

from termloom.formats.tsv_writer import write_tsv
from termloom.formats.writers import table
from termloom.formats.writers.records import Dictionary


def write(dictionary: Dictionary) -> Iterator[bytes]:
    return write_table(*table.of(dictionary))


def write_table(header: Sequence[str], rows: table.Rows) -> Iterator[bytes]:
    return (line.encode() for line in write_tsv(header, rows))
