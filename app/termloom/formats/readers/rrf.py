"""Read MRCONSO.RRF, the names of the UMLS. It has gigabytes, and a concept's rows are adjacent."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import SOURCE, Field
from termloom.formats.language_choice import standard_tag
from termloom.formats.languages import is_among
from termloom.formats.omissions import Omissions
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm

_FIELDS = 18
_CUI, _LAT, _TS, _STT, _ISPREF, _STR, _SUPPRESS = 0, 1, 2, 4, 6, 14, 16
# The vocabulary that a name comes from, its term type there, and its code.
_SAB, _CODE = 11, 13
# The UMLS keeps codes that ISO 639 has withdrawn.
_FORMER_CODES = {"SCR": "hr", "SCC": "sr"}


def read_rrf(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    left_out = Omissions()
    entries = _entries(file, options.languages, left_out)
    return RawFile("rrf", file.encoding, entries, omits_long_terms=True, left_out=left_out)


def _entries(file: TextFile, languages: tuple[str, ...], left_out: Omissions) -> Iterator[Entry]:
    @lru_cache(maxsize=1024)
    def is_wanted(code: str) -> bool:
        return not languages or is_among(standard_tag(code), languages)

    seen: set[str] = set()
    entry: Entry | None = None
    for number, line in file.lines():
        row = line.split("|")
        if len(row) != _FIELDS + 1:
            if not line.strip():
                continue
            raise FormatError(
                f"Line {number} has {len(row) - 1} fields that end in “|”, and a row of MRCONSO.RRF has "
                f"{_FIELDS}. Check that this is that file, and that it is whole."
            )
        if entry is None or row[_CUI] != entry.id:
            if entry:
                yield entry
            entry = Entry(f"line {number}", row[_CUI])
        code = _FORMER_CODES.get(row[_LAT], row[_LAT])
        if row[_SUPPRESS] != "N":
            left_out.add("Suppressed names", 1, "the UMLS advises against them")
        # One term of any other language is enough to list it as found.
        elif not is_wanted(code) and code in seen:
            left_out.add_term_in(code[:20])
        else:
            seen.add(code)
            left_out.add("Ids of atoms, strings and terms", 1, "they serve the UMLS's own tables")
            fields = (Field(SOURCE, " ".join(filter(None, row[_SAB : _CODE + 1]))),)
            is_preferred = row[_TS] == "P" and row[_STT] == "PF" and row[_ISPREF] == "Y"
            if is_preferred:
                # Ahead of the same text from other vocabularies, which is left out as a repeat.
                entry.terms.insert(0, EntryTerm(code, row[_STR], fields=fields))
            else:
                entry.terms.append(EntryTerm(code, row[_STR], "admitted", fields=fields))
    if entry:
        yield entry
