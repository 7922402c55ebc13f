"""The columns of a table, and the roles that they can have."""

from dataclasses import dataclass, field
from typing import NamedTuple

from termloom.formats.table.headings import Heading, Kind
from termloom.formats.text import excerpt

_OWN_EXPORT = ["source", "target", "id", "status"]


class ColumnRole(NamedTuple):
    kind: Kind
    language: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.language}" if self.language else self.kind


IGNORE = ColumnRole("ignore")
# It is that of the target term, or in a lexicon that of the only term.
STATUS = ColumnRole("status")


@dataclass
class Column:
    number: int
    name: str
    heading: Heading | None
    values: list[str]
    role: ColumnRole | None = None

    def __str__(self) -> str:
        return excerpt(self.name) if self.name else f"column {self.number}"

    @property
    def is_named_by_language(self) -> bool:
        """As in a Trados glossary, where a cell holds all the synonyms."""
        return self.heading is not None and self.heading.language is not None


@dataclass
class Columns:
    """The columns of a table with their roles, and the guesses that a person should check."""

    all: list[Column]
    languages: tuple[str, ...]
    warnings: list[str] = field(default_factory=list)

    @property
    def roles(self) -> list[ColumnRole]:
        return [column.role or IGNORE for column in self.all]

    @property
    def free(self) -> list[Column]:
        return [column for column in self.all if column.role is None]

    @property
    def languages_without_terms(self) -> list[str]:
        return [language for language in self.languages if ColumnRole("term", language) not in self.roles]

    @property
    def is_own_export(self) -> bool:
        return [column.name for column in self.all[: len(_OWN_EXPORT)]] == _OWN_EXPORT


def named_languages(columns: list[Column]) -> list[str]:
    """The languages that have a term column named after them."""
    headings = (column.heading for column in columns if column.heading)
    return list(dict.fromkeys(each.language for each in headings if each.kind == "term" and each.language))
