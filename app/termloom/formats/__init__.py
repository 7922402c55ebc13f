"""Read and write the files that hold terms. Every reader yields `Entry` records; see docs/formats.md."""

from termloom.formats.errors import FormatError
from termloom.formats.fields import Field, Fields
from termloom.formats.languages import language_name, language_tag
from termloom.formats.options import FORMAT_NAMES, Format, ReadOptions
from termloom.formats.questions import ChoiceNeeded, Question
from termloom.formats.reader import read
from termloom.formats.reading import Reading
from termloom.formats.records import Entry, EntryTerm, Layout
from termloom.formats.text import MAX_TERM_LENGTH, clean, clean_prose, clean_term
from termloom.formats.tsv_writer import write_tsv

__all__ = [
    "FORMAT_NAMES",
    "MAX_TERM_LENGTH",
    "ChoiceNeeded",
    "Entry",
    "EntryTerm",
    "Field",
    "Fields",
    "Format",
    "FormatError",
    "Layout",
    "Question",
    "ReadOptions",
    "Reading",
    "clean",
    "clean_prose",
    "clean_term",
    "language_name",
    "language_tag",
    "read",
    "write_tsv",
]
