"""Part a cell into its terms."""

import re
from collections.abc import Iterable
from math import sqrt

from termloom.formats.errors import FormatError
from termloom.formats.options import LineBreaks
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.table.columns import Column, Columns
from termloom.formats.table.rows import Row
from termloom.formats.text import excerpt

_SYNONYM = re.compile(r"(?:\\[\\|]|[^|])+")
_ESCAPE = re.compile(r"\\([\\|])")
# Nobody ends a synonym in a hyphen, or starts one with a bracket.
_WRAP = re.compile(r"(?<=[-/])\n|\n(?=\s*[(（])")
_SEMICOLON = re.compile(r"; (?![^()（）\[\];]*+(?:;[^()（）\[\];]*+){0,9}[)）\]])")
_BULLET = re.compile(r"^\s*([-•*]|\d\.)\s+|[;,]\s*$")


def split_at_bars(cell: str) -> list[str]:
    r"""Within a synonym, `\|` is a bar and `\\` a backslash."""
    return [_ESCAPE.sub(r"\1", each) for each in _SYNONYM.findall(cell)] if "\\" in cell else cell.split("|")


def split_at_semicolons(cell: str) -> list[str]:
    """A term has one in brackets, or without a space after it, as in "t(9;22)"."""
    return _SEMICOLON.split(cell) if "; " in cell else [cell]


def split_lines(cell: str) -> list[str]:
    if "\n" not in cell:
        return [cell]
    return [_BULLET.sub("", line) for line in _WRAP.sub(" ", cell).split("\n") if line.strip()]


def require_meaning_of_semicolons(columns: Columns, rows: Iterable[Row], unit: str) -> None:
    """In a pair. "lift; elevator" is two terms and "Fracture; closed" is one, and nothing tells which."""
    if columns.options.semicolons or len(columns.languages) < 2 or columns.is_own_export:
        return
    indexes = [each.index for each in columns.taken_as("term")]
    for row in rows:
        for cell in map(row.cell, indexes):
            # Whoever parts synonyms by bars does not use semicolons for that.
            if len(split_at_semicolons(cell.strip())) > 1 and "|" not in cell:
                raise ChoiceNeeded(
                    f"{unit.capitalize()} {row.line} has {excerpt(cell)} in one cell. "
                    "What does a semicolon mean in a term column?",
                    PossibleAnswer("It parts synonyms", {"semicolons": "synonyms"}),
                    PossibleAnswer("It is part of the term", {"semicolons": "text"}),
                )


def meaning_of_line_breaks(columns: Columns, rows: Iterable[Row], unit: str) -> LineBreaks:
    """In a term's cell. The lines are synonyms if each is about as long as the term's translation."""
    terms = [each for each in columns.all if each.holds_terms]
    broken = [each for each in columns.taken_as("term") if each.content.has_line_breaks]
    if columns.options.line_breaks or not broken:
        return columns.options.line_breaks or "wrapped"
    votes: list[bool] = []
    example = ""
    for row in rows:
        for column in broken:
            cell = row.cell(column.index)
            if len(lines := split_lines(cell)) > 1:
                _require_closed_quotes(row, cell, lines, unit)
                votes.append(len(lines) > 2 or _look_like_synonyms(lines, row, column, terms))
                example = example or f"{unit.capitalize()} {row.line} has {excerpt(' ⏎ '.join(lines))}"
    if sum(votes) >= 0.75 * len(votes):
        return "synonyms"
    raise ChoiceNeeded(
        f"{example} on separate lines of one cell. What are the lines of a term column's cell?",
        PossibleAnswer("Synonyms", {"line_breaks": "synonyms"}),
        PossibleAnswer("One term that was wrapped", {"line_breaks": "wrapped"}),
    )


def _look_like_synonyms(lines: list[str], row: Row, column: Column, terms: list[Column]) -> bool:
    other = next((each for each in terms if each.role != column.role and row.cell(each.index).strip()), None)
    if other is None or len(translations := split_lines(row.cell(other.index))) > 1:
        return False
    words, translated = [len(line.split()) for line in lines], len(translations[0].split())
    # Between the length of one line and that of both, allowing for scripts that need fewer characters.
    ratio = 1 if translations[0].isascii() == "".join(lines).isascii() else _length(column) / _length(other)
    limit = sum(map(len, lines)) / sqrt(len(lines))
    return min(words) >= translated and len(translations[0]) * ratio <= limit * 1.1


def _length(column: Column) -> float:
    lines = [line for text in column.content.texts for line in split_lines(text)]
    return sum(map(len, lines)) / len(lines)


def _require_closed_quotes(row: Row, cell: str, lines: list[str], unit: str) -> None:
    """In a text file, whole rows can be caught between two stray quotation marks."""
    if unit == "line" and ("\t" in cell or re.search(r"\w[,;]\w|\d$", cell)):
        raise FormatError(
            f"Line {row.line}: the term {excerpt(cell)} runs over {len(lines)} lines. "
            "Look for a stray quotation mark, or give each term its own row."
        )
