"""Turn a row into an entry, given the role of each column."""

import re

from termloom.formats.errors import FormatError
from termloom.formats.records import Entry, EntryTerm
from termloom.formats.table.columns import Column, Columns
from termloom.formats.table.headings import Kind
from termloom.formats.table.rows import Row
from termloom.formats.table.statuses import CONFIRMED, Standing, parse_status
from termloom.formats.text import clean_prose, clean_term, excerpt

_SYNONYM = re.compile(r"(?:\\[\\|]|[^|])+")
_ESCAPE = re.compile(r"\\([\\|])")


class EntryMaker:
    def __init__(self, columns: Columns, unit: str) -> None:
        def taken_as(kind: Kind) -> list[tuple[int, str, Column]]:
            roles = zip(columns.all, columns.roles, strict=True)
            return [(column.number - 1, role.language, column) for column, role in roles if role.kind == kind]

        self.unit = unit
        self.ids, self.definitions = taken_as("id"), taken_as("definition")
        self.terms, self.synonyms, self.statuses = taken_as("term"), taken_as("synonyms"), taken_as("status")
        self.target = columns.languages[-1]
        self.is_own_export = columns.is_own_export

    def entry(self, row: Row) -> Entry:
        try:
            ids = [text for index, _, _ in self.ids if (text := clean_term(row.cell(index)))]
            definitions = {
                language: text
                for index, language, _ in self.definitions
                if (text := clean_prose(row.cell(index)))
            }
            return Entry(f"{self.unit} {row.line}", ids[0] if ids else None, self._terms(row), definitions)
        except FormatError as error:
            raise FormatError(f"{self.unit.capitalize()} {row.line}: {error}") from error

    def _terms(self, row: Row) -> list[EntryTerm]:
        """The terms without repeats. A language's first is preferred, and the rest are admitted."""
        texts: dict[str, list[str]] = {}
        for index, language, column in self.terms:
            cell = _unbroken(row.cell(index))
            if "|" in cell and column.is_named_by_language:
                texts.setdefault(language, []).extend(split_synonyms(cell))
            elif text := clean_term(cell):
                texts.setdefault(language, []).append(text)
        if self.is_own_export and self.target not in texts and self._is_kept_untranslated(row):
            texts[self.target] = [clean_term(row.cell(0))]
        firsts = {language: found[0] for language, found in texts.items() if found}
        for index, language, _ in self.synonyms:
            texts.setdefault(language, []).extend(split_synonyms(row.cell(index)))

        terms = []
        for language, found in texts.items():
            status, draft = self._standing(row) if language == self.target else CONFIRMED
            for text in dict.fromkeys(found):
                is_synonym = status == "preferred" and text != firsts.get(language)
                terms.append(EntryTerm(language, text, "admitted" if is_synonym else status, draft))
        return terms

    def _standing(self, row: Row) -> Standing:
        for index, _, column in self.statuses:
            if (standing := parse_status(row.cell(index), column.name)) and standing != CONFIRMED:
                return standing
        return CONFIRMED

    def _is_kept_untranslated(self, row: Row) -> bool:
        return bool(clean_term(row.cell(0))) and any(
            row.cell(index) == "untranslated" for index, _, _ in self.statuses
        )


def split_synonyms(cell: str) -> list[str]:
    r"""Part a cell at each `|`. Within a synonym, `\|` is a bar and `\\` a backslash."""
    parts = [_ESCAPE.sub(r"\1", each) for each in _SYNONYM.findall(cell)] if "\\" in cell else cell.split("|")
    return [text for part in parts if (text := clean_term(part))]


def _unbroken(cell: str) -> str:
    # One line break is a wrapped cell. More are rows caught between two stray quotation marks.
    line_breaks = cell.strip().count("\n")
    if line_breaks > 1 or (line_breaks and "\t" in cell):
        raise FormatError(
            f"the term {excerpt(cell)} runs over {line_breaks + 1} lines. "
            "Look for a stray quotation mark, or give each term its own row."
        )
    return cell
