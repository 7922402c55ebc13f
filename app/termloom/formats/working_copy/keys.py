"""Each row carries a key that says which concept it is, and what its cells held when it was downloaded.

So the server keeps nothing about a download, and can still tell an edited cell from a stale one.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple

from termloom.formats.text import clean
from termloom.formats.writers.excel import MAX_CELL_LENGTH

_STAMP = r"termloom:([0-9a-f]{8}):([0-9]{1,9})"
_KEY = re.compile(_STAMP + r":([0-9]{1,9}):((?:[0-9a-f]{16})*);")


class Stamp(NamedTuple):
    """The project that a working copy is from, and its revision then."""

    project: str
    revision: int

    def __str__(self) -> str:
        return f"termloom:{self.project}:{self.revision}"

    @classmethod
    def read(cls, cell: str) -> "Stamp | None":
        found = re.fullmatch(_STAMP, cell.strip())
        return cls(found[1], int(found[2])) if found else None


@dataclass(frozen=True)
class RowKey:
    stamp: Stamp
    concept_id: int
    # A digest of each filled cell, by a digest of its column's name.
    digests: Mapping[str, str]

    def __str__(self) -> str:
        return f"{self.stamp}:{self.concept_id}:{''.join(map(''.join, self.digests.items()))};"

    @classmethod
    def of(cls, stamp: Stamp, concept_id: int, cells: Mapping[str, str]) -> "RowKey":
        digests = {_name(column): found for column, cell in cells.items() if (found := digest(cell))}
        return cls(stamp, concept_id, digests)

    @classmethod
    def read(cls, cell: str) -> "RowKey | None":
        if not (found := _KEY.fullmatch(cell.strip())):
            return None
        digests = dict(re.findall("(.{6})(.{10})", found[4]))
        return cls(Stamp(found[1], int(found[2])), int(found[3]), digests)

    def digest_in(self, column: str) -> str:
        return self.digests.get(_name(column), "")

    def held(self, column: str, cell: str) -> bool:
        """Whether the column had this text when the row was downloaded."""
        return self.digest_in(column) == digest(cell)


def digest(cell: str) -> str:
    text = clean(cell[:MAX_CELL_LENGTH])
    return _hex(text, 5) if text else ""


def project_tag(identity: str) -> str:
    return _hex(identity, 4)


@lru_cache(maxsize=1024)
def _name(column: str) -> str:
    return _hex(column, 3)


def _hex(text: str, size: int) -> str:
    return blake2s(text.encode(errors="replace"), digest_size=size).hexdigest()
