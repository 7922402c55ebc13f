"""Turn a row into an entry, given the role of each column."""

from termloom.formats.errors import FormatError
from termloom.formats.records import Entry, Term
from termloom.formats.table.roles import Role
from termloom.formats.table.rows import Row
from termloom.formats.text import clean_prose, clean_term, excerpt

SYNONYM_SEPARATOR = "|"


def make_entry(row: Row, roles: list[Role]) -> Entry:
    cells = list(zip(roles, row.cells, strict=False))
    try:
        ids = [clean_term(cell) for role, cell in cells if role.kind == "id"]
        definitions = {
            role.language: definition
            for role, cell in cells
            if role.kind == "definition" and (definition := clean_prose(cell))
        }
        return Entry(f"line {row.line}", next(filter(None, ids), None), _terms(cells), definitions)
    except FormatError as error:
        raise FormatError(f"Line {row.line}: {error}") from error


def _terms(cells: list[tuple[Role, str]]) -> list[Term]:
    """The terms without repeats. A language's first term column is preferred, and the rest are admitted."""
    terms: dict[tuple[str, str], Term] = {}
    for role, cell in cells:
        if role.kind == "term" and (text := _single_term(cell)):
            is_first = all(term.language != role.language for term in terms.values())
            term = Term(role.language, text, "preferred" if is_first else "admitted")
            terms.setdefault((role.language, text), term)
    for role, cell in cells:
        if role.kind == "synonyms":
            for text in filter(None, map(clean_term, cell.split(SYNONYM_SEPARATOR))):
                terms.setdefault((role.language, text), Term(role.language, text, "admitted"))
    return list(terms.values())


def _single_term(cell: str) -> str:
    # One line break is a wrapped cell. More are rows caught between two stray quotation marks.
    line_breaks = cell.strip().count("\n")
    if line_breaks > 1 or (line_breaks and "\t" in cell):
        raise FormatError(
            f"the term {excerpt(cell)} runs over {line_breaks + 1} lines. "
            "Look for a stray quotation mark, or give each term its own row."
        )
    return clean_term(cell)
