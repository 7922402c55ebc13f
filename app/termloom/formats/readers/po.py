"""Read a gettext PO file: each message is a source term, with its translation."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polib

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.language_choice import SOURCE, TARGET
from termloom.formats.languages import find_language
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm, Status
from termloom.formats.spool import Spool
from termloom.formats.text import excerpt

_LINES_AT_ONCE = 2000
_FAULT = re.compile(r"\(line (\d+)\)(?:: (.*))?")

# Its line, the file's header, and the message.
Message = tuple[int, dict[str, str], polib.POEntry]


def read_po(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    return RawFile("po", file.encoding, _entries(file), omits_long_terms=True)


def _entries(file: TextFile) -> Iterator[Entry]:
    entries = Spool(_entry(*message) for message in _messages(file))
    has_ids = _contexts_are_ids(entries)
    yield from entries if has_ids else (replace(entry, id=None) for entry in entries)


def _entry(line: int, header: dict[str, str], message: polib.POEntry) -> Entry:
    source, target = header.get("X-Source-Language") or SOURCE, header.get("Language") or TARGET
    # A variant such as ca@valencia is no part of a language tag.
    target = target if find_language(target) else target.partition("@")[0]
    translation = message.msgstr or message.msgstr_plural.get(0, "")
    # Weblate flags a glossary's forbidden translations.
    status: Status = "deprecated" if "forbidden" in message.flags else "preferred"
    terms = [EntryTerm(source, message.msgid), EntryTerm(target, translation, status, message.fuzzy)]
    return Entry(f"line {line}", message.msgctxt, terms)


def _contexts_are_ids(entries: Spool[Entry]) -> bool:
    """They are if every message has its own. Otherwise they are hints, such as "verb"."""
    return len({entry.id for entry in entries if entry.id}) == len(entries)


def _messages(file: TextFile) -> Iterator[Message]:
    header: dict[str, str] = {}
    for start, lines in _parts(file):
        try:
            # Given the name of a file, polib would open it. No name holds this comment's NUL.
            part = polib.pofile("\n".join(["# \0", *lines]), encoding="utf-8")
        except (OSError, ValueError, IndexError) as error:
            raise _fault(str(error), start, lines) from error
        header = header or part.metadata
        for message in part:
            if message.msgid and not message.obsolete:
                yield start + max((message.linenum or 0) - 2, 0), header, message


def _parts(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    """Whole messages, with the number of their first line: polib holds all that it is given in memory."""
    start, lines = 1, []
    for number, line in file.lines():
        # polib would take a form feed or U+2028 for the end of the line.
        lines.append(" ".join(line.splitlines()))
        if len(lines) >= _LINES_AT_ONCE and not line.strip() and not lines[-2].startswith("#"):
            yield start, lines
            start, lines = number + 1, []
    yield start, lines


def _fault(message: str, start: int, lines: list[str]) -> FormatError:
    if not (found := _FAULT.search(message)):
        return FormatError(f"The file is not valid PO after line {start}. Check it with msgfmt.")
    index = int(found[1]) - 2
    cause = found[2] or "a msgid, a msgstr or a comment is missing or out of place"
    return FormatError(f"Line {start + index} is not valid PO at {excerpt(lines[index])}: {cause}.")
