"""A ROBOT template of synonyms, which accompanies a Babelon file. Its second row says what each column is."""

import re
from collections.abc import Iterator
from pathlib import Path

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import BULK_NOTE, Field
from termloom.formats.language_choice import UNNAMED
from termloom.formats.options import ReadOptions
from termloom.formats.readers.program_rows import rows_from
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.text import clean

_TEMPLATE_ROW = r"(?=[^\r\n]*\bID\b)(?=[^\r\n]*\bAL? (?:oboInOwl|oio|skos):)"
CONTENT = rf"(?:[^\r\n]*+[\r\n]++){{1,12}}?{_TEMPLATE_ROW}"

_SYNONYMS = re.compile(
    r"AL? \w+:(?:hasExactSynonym|altLabel)(?:@(?P<language>[\w-]+))?(?: SPLIT=(?P<separator>.+))?"
)


def read_synonym_template(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("synonym-template", file.encoding, _entries(file))


def _entries(file: TextFile) -> Iterator[Entry]:
    rows = rows_from(file, re.compile(f"^{_TEMPLATE_ROW}"))
    template = next(rows, None)
    rules = [clean(cell) for cell in template.cells] if template else []
    columns = [(index, rule) for index, text in enumerate(rules) if (rule := _SYNONYMS.fullmatch(text))]
    if "ID" not in rules or not columns:
        raise FormatError(
            "The second row of a synonym template must have the cells “ID” and, for French, "
            "“AL oboInOwl:hasExactSynonym@fr”. Add them, or check the format."
        )
    # Such as “>AI oboInOwl:hasSynonymType”, which says something about the synonyms.
    others = [
        (index, re.split("[ :]", text.partition(" SPLIT=")[0])[-1])
        for index, text in enumerate(rules)
        if text != "ID" and not _SYNONYMS.fullmatch(text)
    ]
    for row in rows:
        fields = tuple(
            Field(name, row.cell(at)) for at, name in others if row.cell(at) not in ("", BULK_NOTE)
        )
        terms = [
            EntryTerm(rule["language"] or UNNAMED, text, "admitted", fields=fields)
            for index, rule in columns
            for text in _split(row.cell(index), rule["separator"])
        ]
        yield Entry(f"line {row.line}", row.cell(rules.index("ID")), terms)


def _split(cell: str, separator: str | None) -> list[str]:
    """A backslash before the separator makes it part of the synonym."""
    if separator is None:
        return [cell]
    parts = re.split(rf"(?<!\\){re.escape(separator)}", cell)
    return [part.replace(f"\\{separator}", separator) for part in parts]
