"""`termloom read`: show the terms that an import would find in a file."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from termloom.cli import reading_options as flags

if TYPE_CHECKING:
    from termloom.formats import Entry


def read_file(
    context: typer.Context,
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
    header_row: flags.HeaderRow = None,
    roles: flags.Roles = None,
    statuses: flags.Statuses = None,
    line_breaks: flags.LineBreaks = None,
    semicolons: flags.Semicolons = None,
    continued_rows: flags.ContinuedRows = None,
) -> None:
    """Print the terms of a file as TSV: concept, language, term and status."""
    from termloom.formats import read, write_tsv

    with flags.answered_by_flags():
        reading = read(file, flags.read_options(context.params))
        entries = reading.entries()
    for note in flags.notes_on(reading.layout):
        typer.echo(note, err=True)
    lines = write_tsv(["concept", "language", "term", "status"], _rows(entries))
    sys.stdout.buffer.writelines(line.encode() for line in lines)
    sys.stdout.buffer.flush()


def _rows(entries: Iterable["Entry"]) -> Iterator[tuple[str, str, str, str]]:
    """A concept without an id is named by its place in the file."""
    for entry in entries:
        for term in entry.terms:
            status = "draft" if term.draft and term.status != "deprecated" else term.status
            yield entry.id or entry.location, term.language, term.text, status
