"""Read a gettext PO file: each message is a source term, with its translation."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polib

from termloom.formats.decoding import TextFile, open_text
from termloom.formats.errors import FormatError
from termloom.formats.fields import NOTE, Field, Fields
from termloom.formats.language_choice import SOURCE, TARGET
from termloom.formats.languages import find_language
from termloom.formats.omissions import Omissions
from termloom.formats.options import ReadOptions
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry, EntryTerm, Status
from termloom.formats.spool import Spool
from termloom.formats.text import excerpt

_LINES_AT_ONCE = 2000
_PLURAL = "plural"
_KNOWN_FLAGS = ("fuzzy", "forbidden", "read-only")
_FAULT = re.compile(r"\(line (\d+)\)(?:: (.*))?")

# Its line, the file's header, and the message.
Message = tuple[int, dict[str, str], polib.POEntry]


def read_po(path: Path, options: ReadOptions) -> RawFile:
    file = open_text(path, options)
    left_out = Omissions()
    return RawFile("po", file.encoding, _entries(file, left_out), omits_long_terms=True, left_out=left_out)


def _entries(file: TextFile, left_out: Omissions) -> Iterator[Entry]:
    entries = Spool(_entry(*message) for message in _messages(file, left_out))
    has_ids = _contexts_are_ids(entries)
    yield from entries if has_ids else map(_with_context_as_field, entries)


def _entry(line: int, header: dict[str, str], message: polib.POEntry) -> Entry:
    source, target = header.get("X-Source-Language") or SOURCE, header.get("Language") or TARGET
    # A variant such as ca@valencia is no part of a language tag.
    target = target if find_language(target) else target.partition("@")[0]
    translation = message.msgstr or message.msgstr_plural.get(0, "")
    # Weblate flags a glossary's forbidden translations.
    status: Status = "deprecated" if "forbidden" in message.flags else "preferred"
    plurals = [Field(_PLURAL, text) for number, text in message.msgstr_plural.items() if number]
    places = [Field("occurrence", ":".join(filter(None, each))) for each in message.occurrences]
    flags = [Field("flag", flag) for flag in message.flags if flag not in _KNOWN_FLAGS]
    terms = [
        EntryTerm(source, message.msgid, fields=_filled(Field(_PLURAL, message.msgid_plural))),
        EntryTerm(
            target,
            translation,
            status,
            message.fuzzy,
            _filled(Field(NOTE, message.tcomment.replace("\0", "")), *plurals),
        ),
    ]
    fields = _filled(Field(NOTE, message.comment), *places, *flags)
    return Entry(
        f"line {line}", message.msgctxt, terms, fields=fields, do_not_translate="read-only" in message.flags
    )


def _filled(*fields: Field) -> Fields:
    return tuple(field for field in fields if field.text)


def _with_context_as_field(entry: Entry) -> Entry:
    return (
        replace(entry, id=None, fields=(Field("message context", entry.id), *entry.fields))
        if entry.id
        else entry
    )


def _contexts_are_ids(entries: Spool[Entry]) -> bool:
    """They are if every message has its own. Otherwise they are hints, such as "verb"."""
    return len({entry.id for entry in entries if entry.id}) == len(entries)


def _messages(file: TextFile, left_out: Omissions) -> Iterator[Message]:
    header: dict[str, str] = {}
    for start, lines in _parts(file):
        try:
            # Given the name of a file, polib would open it. No name holds this comment's NUL.
            part = polib.pofile("\n".join(["# \0", *lines]), encoding="utf-8")
        except (OSError, ValueError, IndexError) as error:
            raise _fault(str(error), start, lines) from error
        header = header or part.metadata
        for message in part:
            left_out.add("Obsolete messages", bool(message.obsolete), "the file has them as comments")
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
