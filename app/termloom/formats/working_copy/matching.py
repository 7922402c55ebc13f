"""Tell which downloaded row each row of a working copy is, and which of its cells were edited."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from termloom.formats.working_copy import columns
from termloom.formats.working_copy.keys import RowKey, digest
from termloom.formats.working_copy.reading import CopiedRow

# Two translations may be swapped on purpose. With so many, a column has slipped or was sorted alone.
_SLIPPED = 3


class MatchedRow(NamedTuple):
    line: int
    cells: dict[str, str]
    # None if the row was added, or has lost its key.
    key: RowKey | None
    # By column. Without a key nobody knows, so these are all the filled cells that a person may edit.
    edited: dict[str, str]
    problem: str = ""

    @property
    def has_new_state(self) -> bool:
        """That cell is only to be read, but people try to retire a term there."""
        state = self.cells.get(columns.STATE, "")
        return bool(self.key and digest(state) and not self.key.held(columns.STATE, state))


def matched(rows: Sequence[CopiedRow]) -> list[MatchedRow]:
    keys = [row.key for row in rows if row.key]
    by_names = {(key.digest_in(columns.ID), key.digest_in(columns.TERM)): key for key in keys}
    by_id = {key.digest_in(columns.ID): key for key in keys}
    drafts = {key.digest_in(columns.DRAFT) for key in keys}
    found = []
    for row in rows:
        key = _key_of(row, by_names, by_id)
        found.append(MatchedRow(row.line, row.cells, key, _edited(row, key, drafts)))
    problems = _slipped(found)
    return [row._replace(problem=problems.get(place, "")) for place, row in enumerate(found)]


def _key_of(
    row: CopiedRow, by_names: Mapping[tuple[str, str], RowKey], by_id: Mapping[str, RowKey]
) -> RowKey | None:
    """A sort may have left the keys behind, and a program may have made a number or a date of an id."""
    id, term = (digest(row.cells.get(column, "")) for column in (columns.ID, columns.TERM))
    own = row.key
    names = (own.digest_in(columns.ID), own.digest_in(columns.TERM)) if own else None
    if names == (id, term) or not (id or term):
        return own
    if (id, term) in by_names:
        return by_names[id, term]
    if names and id != names[0] and term == names[1]:
        return own
    return own if names and id == names[0] else by_id.get(id)


def _edited(row: CopiedRow, key: RowKey | None, drafts: set[str]) -> dict[str, str]:
    cells = {column: cell for column, cell in row.cells.items() if column not in (columns.ID, columns.STATE)}
    if key is None:
        return {
            c: cell for c, cell in cells.items() if digest(cell) and c not in (columns.TERM, columns.DRAFT)
        }
    # A draft that has only moved to another row is still untouched.
    if digest(cells.get(columns.DRAFT, "")) in drafts:
        cells.pop(columns.DRAFT, None)
    return {column: cell for column, cell in cells.items() if not key.held(column, cell)}


def _slipped(rows: Sequence[MatchedRow]) -> dict[int, str]:
    """By place: a problem for each edit of a column in which texts have moved from row to row."""
    problems: dict[int, str] = {}
    for column in columns.TERM, columns.TRANSLATION, columns.DEFINITION:
        edits = {
            at: (row.key, row.edited[column])
            for at, row in enumerate(rows)
            if row.key and column in row.edited
        }
        gone = {key.digest_in(column) for key, _ in edits.values()} - {""}
        moved = gone.intersection(digest(cell) for _, cell in edits.values())
        if len(moved) >= (1 if column == columns.TERM else _SLIPPED):
            problem = f"Texts under “{column}” have moved to other rows, as if that column was sorted alone."
            problems |= {
                at: problem
                for at, (key, cell) in edits.items()
                if moved & {key.digest_in(column), digest(cell)}
            }
    return problems
