"""What all formats share once a reader has parsed the file: choosing languages, cleaning, and the preview."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from termloom.formats.cleaning import Cleaner
from termloom.formats.errors import FormatError
from termloom.formats.language_choice import STAND_INS, LanguageChoice, standard_tag
from termloom.formats.languages import find_language
from termloom.formats.links import linked, references
from termloom.formats.odd_rows import odd_rows
from termloom.formats.omissions import Omissions
from termloom.formats.options import FORMAT_NAMES, ReadOptions
from termloom.formats.records import PREVIEW_ROWS, Entry, Layout
from termloom.formats.spool import Spool
from termloom.formats.text import excerpt, shortened


@dataclass(frozen=True)
class RawFile:
    """What a reader makes of a file. Its entries have languages and text as the file has them."""

    format: str
    encoding: str | None
    # They are gone through once, and may end in a `FormatError`.
    entries: Iterable[Entry]
    # A table shows its own rows and columns.
    layout: Layout | None = None
    # For any other layout.
    warnings: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    # Published vocabularies hold a few names that are too long, and their users cannot edit them.
    omits_long_terms: bool = False
    # Termloom wrote it, so whatever stands as a translation is one.
    is_own_export: bool = False
    # Complete once the entries have been gone through.
    left_out: Omissions = field(default_factory=Omissions)


class ParsedFile(NamedTuple):
    """A raw file's entries, up to its first fault. No language has been chosen yet."""

    file: RawFile
    entries: Spool[Entry]
    problem: FormatError | None


@dataclass(frozen=True)
class Reading:
    """A file as it is imported. It has a layout even if its terms cannot be read, for a person to correct."""

    layout: Layout
    parsed: Spool[Entry]
    problem: FormatError | None = None

    def entries(self) -> Iterator[Entry]:
        """Raises the problem, if there is one, before any entry."""
        if self.problem:
            raise self.problem
        return iter(self.parsed)


def parse(file: RawFile, limit: int | None = None) -> ParsedFile:
    entries: Spool[Entry] = Spool()
    return ParsedFile(file, entries, _fill(entries, islice(file.entries, limit)))


def reading_of(parsed: ParsedFile, options: ReadOptions) -> Reading:
    file, raw, problem = parsed
    choice = LanguageChoice(options, raw)
    entries: Spool[Entry] = Spool()
    is_multilingual = len((file.layout and file.layout.languages) or choice.in_file) > 2
    cleaner = Cleaner(choice, file.omits_long_terms, file.is_own_export, file.left_out, is_multilingual)
    problem = _fill(entries, cleaner.cleaned(raw)) or problem
    if wanted := {each for entry in entries if entry.parents or entry.fields for each in references(entry)}:
        entries = Spool(linked(entries, wanted, file.left_out))

    filled = list(dict.fromkeys(term.language for entry in entries for term in entry.terms))
    layout = file.layout or _layout(file, entries, list(options.languages) or filled)
    layout = replace(
        layout,
        odd_rows=odd_rows(entries),
        left_out=[*layout.left_out, *map(str, file.left_out)],
        left_out_languages=layout.left_out_languages
        | {sentence: standard_tag(tag) for sentence, tag in file.left_out.languages().items()},
    )
    if problem is None and not filled:
        problem = FormatError(
            _why_all_skipped(entries) or _why_no_terms(layout, list(options.languages), choice.in_file)
        )
    warnings = [] if problem else _warnings(layout, choice, filled)
    layout = replace(
        layout,
        languages=layout.languages if file.layout and layout.languages else choice.named,
        warnings=[*layout.warnings, *warnings],
    )
    return Reading(layout, entries, problem)


def _fill(spool: Spool[Entry], entries: Iterable[Entry]) -> FormatError | None:
    try:
        spool.extend(entries)
    except FormatError as error:
        return error
    return None


def _layout(file: RawFile, entries: Iterable[Entry], languages: list[str]) -> Layout:
    return Layout(
        format=file.format,
        encoding=file.encoding,
        column_names=["id", *languages],
        roles=["id", *(f"term:{language}" for language in languages)],
        rows=[
            [
                entry.id or "",
                *(shortened(" | ".join(t.text for t in entry.terms_in(each))) for each in languages),
            ]
            for entry in islice((entry for entry in entries if entry.terms), PREVIEW_ROWS)
        ],
        languages=[],
        warnings=file.warnings,
        sheets=file.sheets,
    )


def _warnings(layout: Layout, choice: LanguageChoice, filled: list[str]) -> Iterator[str]:
    if layout.encoding and not (choice.options.encoding or layout.encoding.startswith("utf")):
        yield f"The encoding was guessed to be {layout.encoding}. If letters look wrong, choose another."
    if missing := [language for language in choice.options.languages if language not in filled]:
        yield _why_no_terms(layout, missing, choice.in_file)
    yield from choice.warnings()
    if unknown := [tag for tag in choice.in_file if tag not in STAND_INS and not find_language(tag)]:
        yield f"Some terms are marked {', '.join(map(excerpt, unknown[:5]))}, which is no known language."


def _why_all_skipped(entries: Iterable[Entry]) -> str | None:
    first = next((entry for entry in entries if entry.why_skipped), None)
    return (
        f"The file has no terms that can be read. At {first.location}, {first.why_skipped}."
        if first
        else None
    )


def _why_no_terms(layout: Layout, missing: list[str], tags: list[str]) -> str:
    if not (tags and missing):
        name = {str(format): name for format, name in FORMAT_NAMES.items()}.get(layout.format, layout.format)
        return f"The file has no terms when read as {name}. Check the format."
    found = ", ".join("an unnamed language" if tag in STAND_INS else tag for tag in sorted(tags)[:100])
    return f"The file has no terms in {' or '.join(missing)}. It has terms in: {found}."
