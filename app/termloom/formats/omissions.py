"""Count what a reader or a writer leaves out, so that nothing goes missing unannounced."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

NO_PLACE = "the format has no place for them"
OTHER_LANGUAGE = "that language is not read"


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
