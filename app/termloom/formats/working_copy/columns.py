"""The columns of a working copy. They are known by their headings, so they may stand in any order."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from termloom.formats.table.cells import split_at_bars
from termloom.formats.text import clean
from termloom.formats.writers.table import synonyms_cell

ID = "ID"
TERM = "Term"
TRANSLATION = "Translation"
OTHERS = "Other translations"
DRAFT = "Draft"
APPROVE = "Approve draft"
STATE = "State"
DEFINITION = "Definition"
KEY = "Termloom key"
# Whose field a column holds: the whole concept's, or that of its preferred term in one language.
OF_CONCEPT, OF_TERM, OF_TRANSLATION = "Field", "Term field", "Translation field"

_FIXED = {
    name.casefold(): name for name in (ID, TERM, TRANSLATION, OTHERS, DRAFT, APPROVE, STATE, DEFINITION, KEY)
}
_LANGUAGE = re.compile(r" ?\([a-z]{2,3}(-\w+)*\)$")


class FieldColumn(NamedTuple):
    owner: str
    name: str

    def __str__(self) -> str:
        return f"{self.owner}: {self.name}"

    @classmethod
    def named(cls, column: str) -> "FieldColumn | None":
        owner, _, name = column.partition(": ")
        return cls(owner, name) if name and owner in (OF_CONCEPT, OF_TERM, OF_TRANSLATION) else None


def named(heading: str) -> str | None:
    """The column with this heading. None for one that the person has added."""
    heading = clean(heading)
    if FieldColumn.named(heading):
        return heading
    plain = unicodedata.normalize("NFKC", heading).casefold()
    name = _FIXED.get(_LANGUAGE.sub("", plain))
    return name if plain in _FIXED or name in (TERM, TRANSLATION) else None


def joined(values: Iterable[str]) -> str:
    """Several values in one cell."""
    return synonyms_cell(list(values))


def parted(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean, split_at_bars(cell)))))
