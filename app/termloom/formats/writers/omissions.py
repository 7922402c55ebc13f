"""Count what a format cannot hold, so that nothing goes missing unannounced."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from termloom.formats.writers.records import ExportedConcept

NO_PLACE = "the format has no place for them"


@dataclass(frozen=True)
class Omission:
    what: str
    number: int
    reason: str

    def __str__(self) -> str:
        return f"{self.what} ({self.number:,}): {self.reason}."


class Omissions:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def __iter__(self) -> Iterator[Omission]:
        return (Omission(what, number, reason) for (what, reason), number in sorted(self._counts.items()))

    def add(self, what: str, number: int = 1, reason: str = NO_PLACE) -> None:
        if number:
            self._counts[what, reason] += number

    def add_kept_mark(self, record: ExportedConcept) -> None:
        self.add("“Kept untranslated” marks", record.kept, "such a term is written as its own translation")

    def add_further_definitions(self, record: ExportedConcept) -> None:
        if len(record.translations) > 1:
            further = len(record.target_definitions[1:])
            self.add("Target definitions", further, "a concept has one definition per language")
