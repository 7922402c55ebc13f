"""The columns of a working copy. They are known by their headings, so they may stand in any order."""

import re
from collections.abc import Iterable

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
FIELD_PREFIX = "Field: "

# All that Excel holds in one cell.
MAX_CELL_LENGTH = 32_767

_FIXED = {
    name.casefold(): name for name in (ID, TERM, TRANSLATION, OTHERS, DRAFT, APPROVE, STATE, DEFINITION, KEY)
}
_LANGUAGE = re.compile(r" \([a-z]{2,3}(-\w+)*\)$")


def of_field(name: str) -> str:
    return FIELD_PREFIX + name


def named(heading: str) -> str | None:
    """The column with this heading. None for one that the person has added."""
    heading = clean(heading)
    if heading.startswith(FIELD_PREFIX):
        return heading
    return _FIXED.get(heading.casefold()) or (
        name if (name := _LANGUAGE.sub("", heading)) in (TERM, TRANSLATION) else None
    )


def joined(values: Iterable[str]) -> str:
    """Several values in one cell."""
    return synonyms_cell(list(values))


def parted(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean, split_at_bars(cell)))))
