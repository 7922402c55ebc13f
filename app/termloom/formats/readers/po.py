"""Read a gettext PO file: each message is a source term, with its translation."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import polib

from termloom.formats.decoding import declared_encoding_of, read_lines
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions
from termloom.formats.readers.language_choice import SOURCE, TARGET
from termloom.formats.readers.tagged import SAMPLE_ENTRIES, RawEntries, TaggedReading
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.text import excerpt

_LINES_AT_ONCE = 2000
_FAULT = re.compile(r"\(line (\d+)\)(?:: (.*))?")

# Its line, the file's header, and the message.
Message = tuple[int, dict[str, str], polib.POEntry]


def read_po(path: Path, options: ReadOptions) -> TaggedReading:
    encoding = declared_encoding_of(path, options)

    def judged_by(limit: int | None) -> RawEntries:
        """All entries. The first `limit` messages decide whether their contexts are ids."""
        has_ids = cache(lambda: _contexts_are_ids(islice(_messages(path, encoding), limit)))
        return lambda: (_entry(*message, has_ids()) for message in _messages(path, encoding))

    return TaggedReading(
        "po", options, encoding, judged_by(None), judged_by(SAMPLE_ENTRIES), omits_long_terms=True
    )


def _entry(line: int, header: dict[str, str], message: polib.POEntry, has_id: bool) -> Entry:
    source, target = header.get("X-Source-Language") or SOURCE, header.get("Language") or TARGET
    translation = message.msgstr or message.msgstr_plural.get(0, "")
    # A variant such as sr@latin is no part of a language tag.
    terms = [
        EntryTerm(source, message.msgid),
        EntryTerm(target.partition("@")[0], translation, draft=message.fuzzy),
    ]
    return Entry(f"line {line}", message.msgctxt if has_id else None, terms)


def _contexts_are_ids(messages: Iterable[Message]) -> bool:
    """They are if every message has its own. Otherwise they are hints, such as "verb"."""
    seen = set()
    for _, _, message in messages:
        if not message.msgctxt or message.msgctxt in seen:
            return False
        seen.add(message.msgctxt)
    return True


def _messages(path: Path, encoding: str) -> Iterator[Message]:
    header: dict[str, str] = {}
    for start, lines in _parts(path, encoding):
        try:
            # Given the name of a file, polib would open it. No name holds this comment's NUL.
            part = polib.pofile("\n".join(["# \0", *lines]), encoding="utf-8")
        except (OSError, ValueError, IndexError) as error:
            raise _fault(str(error), start, lines) from error
        header = header or part.metadata
        for message in part:
            if message.msgid and not message.obsolete:
                yield start + max((message.linenum or 0) - 2, 0), header, message


def _parts(path: Path, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Whole messages, with the number of their first line: polib holds all that it is given in memory."""
    start, lines = 1, []
    for number, line in read_lines(path, encoding):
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
