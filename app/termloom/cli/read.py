"""`termloom read`: show the terms that an import would find in a file."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from termloom.cli import reading_options as flags

if TYPE_CHECKING:
    from termloom.formats import Entry


def read_file(
    file: Annotated[
        Path, typer.Argument(help="A lexicon or a seed list, in any format that can be imported.")
    ],
    languages: flags.Languages = None,
    columns: flags.Columns = None,
    format: flags.Format = None,
    encoding: flags.Encoding = None,
    delimiter: flags.Delimiter = None,
    sheet: flags.Sheet = None,
    header: flags.Header = None,
    roles: flags.Roles = None,
) -> None:
    """Print the terms of a file as TSV: concept, language, term and status."""
    from termloom.formats import read, write_tsv

    options = flags.read_options(
        languages=languages,
        columns=columns,
        format=format,
        encoding=encoding,
        delimiter=delimiter,
        sheet=sheet,
        header=header,
        roles=roles,
    )
    reading = read(file, options)
    rows = _rows(reading.entries())
    # A file without terms fails here, before anything is printed.
    first = list(islice(rows, 1))
    for warning in reading.layout.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    lines = write_tsv(["concept", "language", "term", "status"], chain(first, rows))
    sys.stdout.buffer.writelines(line.encode() for line in lines)
    sys.stdout.buffer.flush()


def _rows(entries: Iterable["Entry"]) -> Iterator[tuple[str, str, str, str]]:
    """A concept without an id is named by its place in the file."""
    for entry in entries:
        for term in entry.terms:
            yield entry.id or entry.location, term.language, term.text, "draft" if term.draft else term.status
