"""Read a translation memory: entries that each hold a segment and its translation."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from termloom.formats.archives import MEGABYTE
from termloom.formats.errors import FormatError
from termloom.formats.language_choice import LanguageChoice
from termloom.formats.languages import language_name
from termloom.formats.odd_rows import odd_rows
from termloom.formats.options import FORMAT_NAMES, Format, ReadOptions
from termloom.formats.reader import READERS, format_of
from termloom.formats.reading import ParsedFile, RawFile, Reading, parse
from termloom.formats.records import PREVIEW_ROWS, Entry, EntryTerm, Layout
from termloom.formats.spool import Spool
from termloom.formats.text import clean, control_character, shortened

MAX_SEGMENTS = 500_000
MAX_SEGMENT_LENGTH = 5000
MEMORY_FORMATS: tuple[Format, ...] = ("tmx", "xliff", "po", "table", "spreadsheet")

# What a file has once for each segment. To count these takes a fraction of the time that parsing takes.
_SEGMENT_SIGNS: dict[Format, re.Pattern[bytes]] = {
    "tmx": re.compile(rb"</tu>"),
    "xliff": re.compile(rb"</(?:trans-unit|segment)>"),
    "po": re.compile(rb"\nmsgid "),
    "table": re.compile(rb"\n[^\r\n]"),
}
# Markup that the file holds as text, as the messages of programs and web pages do.
_LINE_TAG = re.compile(r"</?(?:br|p|li|div|td|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>\"']+))*\s*/?>")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_ENTRIES_JUDGED = 2000
_SENTENCE_END = re.compile(r"[.!?。！？؟।]\W*$")
_LONGEST_USUAL_TERM = 45


def read_memory(path: Path, options: ReadOptions, name: str | None = None) -> Reading:
    """`options.languages` are the source's and the target's. An entry that is left out says why."""
    name = name or path.name
    format = format_of(path, options, name)
    if format not in MEMORY_FORMATS:
        raise FormatError(
            f"{name} is a list of terms ({FORMAT_NAMES[format]}), so import it as a seed list. "
            "A translation memory is TMX, XLIFF, PO or a table with a column for each language."
        )
    _require_few_enough(path, format, name)
    file = READERS[format].open(path, for_segments(options))
    return memory_of(parse(file, MAX_SEGMENTS + 1), options, name)


def for_segments(options: ReadOptions) -> ReadOptions:
    """A sentence may wrap or hold a semicolon, and a row without a source is not more of the row above."""
    return options.model_copy(
        update={"line_breaks": "wrapped", "semicolons": "text", "continued_rows": False}
    )


def memory_of(parsed: ParsedFile, options: ReadOptions, name: str) -> Reading:
    file, raw, problem = parsed
    if len(raw) > MAX_SEGMENTS:
        raise _too_many(name)
    choice = LanguageChoice(options, raw)
    entries = Spool(_segment(entry, choice, file) for entry in raw)
    if problem is None and all(entry.why_skipped for entry in entries):
        problem = FormatError(_why_no_segments(entries, choice))
    return Reading(_layout(file, entries, choice), entries, problem)


def segment_pairs(reading: Reading) -> Iterator[tuple[str, str]]:
    """Each translated segment of a memory, with its translation."""
    translated = (entry.terms for entry in reading.entries() if not entry.why_skipped)
    return ((source.text, target.text) for source, target in translated)


def holds_sentences(path: Path, name: str) -> bool:
    """Whether a file is in a format that is made for translations, and holds more than terms."""
    try:
        format = format_of(path, ReadOptions(), name)
        if format not in ("tmx", "xliff"):
            return False
        entries = islice(READERS[format].open(path, ReadOptions()).entries, _ENTRIES_JUDGED)
        texts = [text for entry in entries for term in entry.terms if (text := clean(term.text))]
    except FormatError:
        # Its preview will say what is wrong, or ask.
        return False
    return _are_sentences(texts)


def looks_like_memory(reading: Reading) -> bool:
    """The same, of a file that was read as a list of terms."""
    entries = (
        islice(reading.parsed, _ENTRIES_JUDGED) if reading.layout.format in ("tmx", "xliff", "po") else ()
    )
    return _are_sentences([term.text for entry in entries for term in entry.terms])


def end_as_sentences(texts: list[str]) -> bool:
    return 5 * sum(1 for text in texts if _SENTENCE_END.search(text[-10:])) > len(texts)


def _are_sentences(texts: list[str]) -> bool:
    """Length counts only in the formats that are made for translations: many a diagnosis is long too."""
    return end_as_sentences(texts) or median(map(len, texts or [""])) > _LONGEST_USUAL_TERM


def _require_few_enough(path: Path, format: Format, name: str) -> None:
    count = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, MEGABYTE), b"") if format in _SEGMENT_SIGNS else ():
            # Without its NULs, UTF-16 looks as UTF-8 does.
            count += len(_SEGMENT_SIGNS[format].findall(block.replace(b"\0", b"")))
            if count > MAX_SEGMENTS:
                raise _too_many(name)


def _too_many(name: str) -> FormatError:
    return FormatError(
        f"{name} has more than the limit of {MAX_SEGMENTS:,} segments. "
        "Export a part of it, such as one subject or the last few years."
    )


def _segment(raw: Entry, choice: LanguageChoice, file: RawFile) -> Entry:
    sides: dict[str, EntryTerm] = {}
    for tag, language in choice.of_entry(tuple(dict.fromkeys(term.language for term in raw.terms))):
        terms = [term for term in raw.terms if term.language == tag]
        # A table's reader has taken a bar in a cell for the start of a synonym.
        text = _plain("|".join(term.text for term in terms) if file.layout else terms[0].text)
        if text and language not in sides:
            is_unconfirmed = terms[0].draft or terms[0].status == "deprecated"
            sides[language] = EntryTerm(language, text, draft=is_unconfirmed)
    terms = [sides[language] for language in choice.options.languages if language in sides]
    if reason := _why_left_out(terms):
        shown = [EntryTerm(term.language, shortened(term.text)) for term in terms]
        return Entry(raw.location, None, shown, remarks=(("skipped", reason),))
    return Entry(raw.location, None, terms)


def _plain(text: str) -> str:
    if "<" in text and len(text) < 10 * MAX_SEGMENT_LENGTH:
        text = _TAG.sub("", _LINE_TAG.sub(" ", text))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return clean(text.replace("\xad", ""))


def _why_left_out(terms: list[EntryTerm]) -> str | None:
    if len(terms) < 2 or terms[0].text == terms[1].text:
        return "it is not translated"
    if any(term.draft for term in terms):
        return "its translation is not confirmed"
    if any(len(term.text) > MAX_SEGMENT_LENGTH for term in terms):
        return f"it has more than {MAX_SEGMENT_LENGTH:,} characters"
    if any(control_character(term.text) for term in terms):
        return "it holds a control character"
    return None


def _why_no_segments(entries: Iterable[Entry], choice: LanguageChoice) -> str:
    present = {term.language for entry in entries for term in entry.terms}
    missing = [language_name(each) for each in choice.options.languages if each not in present]
    if missing and choice.named:
        found = ", ".join(choice.named[:100])
        return f"The file has no text in {' or '.join(missing)}. It has text in: {found}."
    reasons = Counter(entry.why_skipped for entry in entries).most_common(1)
    return "The file has no translated segments." + "".join(
        f" The usual reason to leave one out is that {reason}." for reason, _ in reasons
    )


def _layout(file: RawFile, entries: Spool[Entry], choice: LanguageChoice) -> Layout:
    languages = list(choice.options.languages)
    translated = islice((entry for entry in entries if not entry.why_skipped), PREVIEW_ROWS)
    layout = file.layout or Layout(
        format=file.format,
        encoding=file.encoding,
        column_names=languages,
        roles=[f"term:{language}" for language in languages],
        rows=[[shortened(term.text) for term in entry.terms] for entry in translated],
        languages=choice.named,
        warnings=file.warnings,
        sheets=file.sheets,
    )
    return replace(layout, odd_rows=odd_rows(entries), warnings=[*layout.warnings, *choice.warnings()])
