"""An OmegaT glossary: source, target and a comment, parted by tabs, with no header and no quoting."""

from collections.abc import Iterator
from pathlib import Path

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.fields import NOTE, Field
from termloom.formats.language_choice import SOURCE, TARGET
from termloom.formats.language_evidence import find_swap
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.spool import Spool
from termloom.formats.text import clean

# The line that OmegaT starts a new glossary with.
CONTENT = r"#[^\r\n]*(Glossary in tab-separated format|-\*- coding:)"


def read_omegat(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    entries = Spool(_entries(file))
    pairs = ((entry.terms[0].text, entry.terms[1].text) for entry in entries)
    swap = find_swap(pairs, *options.languages) if len(options.languages) == 2 else None
    remedy = "To swap them, read the file as a table (CSV, TSV) and choose its columns."
    if swap and swap.is_sure:
        raise ChoiceNeeded(
            f"{swap.cause} {remedy}", PossibleAnswer("Read it as a table", {"format": "table"})
        )
    return RawFile("omegat", file.encoding, entries, warnings=[f"{swap.cause} {remedy}"] if swap else [])


def _entries(file: TextFile) -> Iterator[Entry]:
    for number, line in file.lines():
        if clean(line) and not line.startswith("#"):
            source, target, *comments = f"{line}\t".split("\t")
            terms = [EntryTerm(SOURCE, source), EntryTerm(TARGET, target)]
            yield Entry(
                f"line {number}", terms=terms, fields=tuple(Field(NOTE, each) for each in comments if each)
            )
