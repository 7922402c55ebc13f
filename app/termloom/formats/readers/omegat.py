"""An OmegaT glossary: source, target and a comment, parted by tabs, with no header and no quoting."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from termloom.formats.decoding import encoding_of, read_lines
from termloom.formats.options import ReadOptions
from termloom.formats.readers.language_choice import SOURCE, TARGET
from termloom.formats.readers.tagged import TaggedReading
from termloom.formats.records import Entry, EntryTerm, Layout
from termloom.formats.table.swapped import warnings_about_order
from termloom.formats.text import clean

# The line that OmegaT starts a new glossary with.
CONTENT = r"#[^\r\n]*(Glossary in tab-separated format|-\*- coding:)"


class GlossaryReading(TaggedReading):
    @property
    def layout(self) -> Layout:
        layout = super().layout
        if len(self.options.languages) != 2 or self._sample.fault:
            return layout
        pairs = [(each.terms[0].text, each.terms[1].text) for each in self._sample.entries]
        remedy = "To swap them, read the file as a table (CSV, TSV) and choose its columns."
        swapped = [f"{each} {remedy}" for each in warnings_about_order(pairs, *self.options.languages)]
        return replace(layout, warnings=[*swapped, *layout.warnings])


def read_omegat(path: Path, options: ReadOptions) -> TaggedReading:
    encoding = encoding_of(path, options)
    return GlossaryReading("omegat", options, encoding, lambda: _entries(path, encoding))


def _entries(path: Path, encoding: str) -> Iterator[Entry]:
    for number, line in read_lines(path, encoding):
        if clean(line) and not line.startswith("#"):
            source, target, *_ = f"{line}\t".split("\t")
            yield Entry(f"line {number}", terms=[EntryTerm(SOURCE, source), EntryTerm(TARGET, target)])
