"""Read a table from an XLSX, ODS or XLS file: from one sheet, or from a sheet for each language."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from termloom.formats.errors import FormatError
from termloom.formats.language_choice import serving, standard_tag
from termloom.formats.languages import find_language
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.reading import RawFile
from termloom.formats.records import Entry
from termloom.formats.statuses import DEPRECATED, standing_of_word
from termloom.formats.table.entries import with_fields_of
from termloom.formats.table.headings import parse_heading, words_of
from termloom.formats.table.table import Table
from termloom.formats.table.workbook import batches, workbook_format

_MAX_ANSWERS = 20


def read_spreadsheet(path: Path, options: ReadOptions, max_rows: int | None = None) -> RawFile:
    format = workbook_format(path)
    tables, sheets = _tables(path, options, max_rows)
    named = {language: _named_by(language, list(tables)) for language in options.languages}
    if len(named) == 2 and all(named.values()) and not any(map(_has_terms, tables.values())):
        source, target = (names[0] for names in named.values())
        if source != target:
            return _joined(format, tables, sheets, source, target)
    sheet, question = _likeliest(tables, named[options.languages[-1]] if named else [])
    table = tables[sheet]
    if question and options.sheet is None:
        table.columns.questions.insert(0, question)
    elif len(sheets) > 1 and options.sheet is None:
        table.columns.warnings.insert(0, f"Of the file's {len(sheets)} sheets, only “{sheet}” is read.")
    return table.as_file(format, sheet=sheet, sheets=sheets)


def _tables(path: Path, options: ReadOptions, max_rows: int | None) -> tuple[dict[str, Table], list[str]]:
    """The table of the chosen sheet, or else of each visible one; and the names of all sheets."""
    tables: dict[str, Table] = {}
    faults = []
    with closing(batches(path, options.sheet, max_rows)) as all_batches:
        for (sheet, sheets), of_sheet in groupby(all_batches, key=attrgetter("sheet", "sheets")):  # noqa: B007
            rows = [row for batch in of_sheet for row in batch.rows]
            try:
                tables[sheet] = Table.of(rows, options, "row")
            except FormatError as fault:
                faults.append(fault)
                continue
            if _names_its_languages(tables[sheet]) and not (_languages_of(sheet) or _is_set_aside(sheet)):
                break
    if tables:
        return tables, sheets
    empty = "The spreadsheet" if options.sheet is None else f"The sheet “{options.sheet}”"
    raise faults[0] if faults else FormatError(f"{empty} is empty. Give it a term, or a pair, per row.")


def _likeliest(tables: dict[str, Table], named_by_language: list[str]) -> tuple[str, ChoiceNeeded | None]:
    """A sheet to show, and the question if another may be the right one."""
    with_terms = [sheet for sheet, table in tables.items() if _has_terms(table)]
    usable = [sheet for sheet in with_terms if not _is_set_aside(sheet)]
    if with_terms and not usable:
        sheet = with_terms[0]
        text = f"The name of the sheet “{sheet}” says that its terms are not approved. Choose the sheet."
        return sheet, ChoiceNeeded(text, PossibleAnswer(f"Read “{sheet}” all the same", {"sheet": sheet}))
    for sheet in [*named_by_language, *usable]:
        if _names_its_languages(tables[sheet]):
            return sheet, None
    if fitting := [sheet for sheet in named_by_language if sheet in usable]:
        return fitting[0], None
    headed = [sheet for sheet in usable if tables[sheet].header]
    rivals = headed or usable or list(tables)
    sheet = max(rivals, key=lambda each: len(tables[each].body))
    languages = tables[sheet].columns.languages
    # A lone sheet named "IT" or "My terms" may have nothing to do with Italian or Burmese.
    tags = _languages_of(sheet) if len(tables) > 1 or (len(sheet) > 3 and find_language(sheet)) else []
    is_foreign = any(not serving(standard_tag(languages[0]), {tag: ""}) for tag in tags)
    if not usable or (len(rivals) == 1 and not is_foreign):
        return sheet, None
    answers = (PossibleAnswer(f"“{each}”", {"sheet": each}) for each in usable[:_MAX_ANSWERS])
    return sheet, ChoiceNeeded(
        "Nothing says which sheet is in the right language. Choose the sheet.", *answers
    )


def _is_set_aside(sheet: str) -> bool:
    """Such as "Forbidden terms". A sheet named "New" is as likely to be the latest version."""
    return standing_of_word(sheet) == DEPRECATED


def _has_terms(table: Table) -> bool:
    return not table.columns.languages_without_terms and bool(table.body)


def _names_its_languages(table: Table) -> bool:
    columns = table.columns
    translations = columns.taken_as("term", columns.languages[-1])
    is_told = columns.options.columns or columns.taken_as("language") or columns.is_own_export
    return _has_terms(table) and bool(is_told or any(each.language for each in translations))


def _languages_of(sheet: str) -> list[str]:
    """Understand "PL", "Polish terms" and "en-pl"."""
    heading = parse_heading(sheet, ())
    words = [
        tag for word in words_of(sheet) if (tag := find_language(word)) and len(tag.partition("-")[0]) == 2
    ]
    whole = [heading.language] if heading and heading.language else []
    # "pt-BR" is one language, "en-pl" two.
    return whole if whole and not (sheet.lower().startswith("en") and len(words) > 1) else words


def _named_by(language: str, sheets: list[str]) -> list[str]:
    tags = {sheet: _languages_of(sheet) for sheet in sheets}
    fitting = serving(standard_tag(language), {tag: "" for each in tags.values() for tag in each})
    return list(dict.fromkeys(sheet for tag in fitting for sheet in sheets if tag in tags[sheet]))


def _joined(format: str, tables: dict[str, Table], sheets: list[str], source: str, target: str) -> RawFile:
    """Each language has a sheet of its own, and ids say which rows belong together."""
    options = tables[source].columns.options
    halves = [
        tables[sheet].read_as(options.model_copy(update={"languages": (language,), "side": side}))
        for sheet, language, side in zip(
            (source, target), options.languages, ("source", "target"), strict=True
        )
    ]

    def entries() -> Iterator[Entry]:
        if not all(half.columns.taken_as("id") for half in halves):
            raise FormatError(
                f"The terms are on the sheets “{source}” and “{target}”, and no id column says which "
                "rows belong together. Give both sheets one, or put the two columns on one sheet."
            )
        concepts: dict[str, Entry] = {}
        for sheet, half in zip((source, target), halves, strict=True):
            for entry in half.entries():
                location = f"{entry.location} of “{sheet}”"
                known = concepts.setdefault(entry.id or location, Entry(location, entry.id))
                known.terms.extend(entry.terms)
                known.definitions.update(entry.definitions)
                concepts[entry.id or location] = with_fields_of(known, entry)
        yield from concepts.values()

    warning = f"The sheets “{source}” and “{target}” are joined by their ids."
    return RawFile(format, None, entries(), warnings=[warning], sheets=sheets)
