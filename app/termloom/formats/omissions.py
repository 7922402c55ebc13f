"""Count what a reader or a writer leaves out, so that nothing goes missing unannounced."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

NO_PLACE = "the format has no place for them"
_OTHER_LANGUAGE = "that language is not read"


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
        self._languages: dict[str, str] = {}

    def __iter__(self) -> Iterator[Omission]:
        return (Omission(what, number, reason) for (what, reason), number in sorted(self._counts.items()))

    def add(self, what: str, number: int = 1, reason: str = NO_PLACE) -> None:
        if number:
            self._counts[what, reason] += number

    def add_term_in(self, language: str) -> None:
        """One that would be read if its language were asked for."""
        self._languages[what := f"Terms in {language}"] = language
        self.add(what, 1, _OTHER_LANGUAGE)

    def languages(self) -> dict[str, str]:
        """Of `add_term_in`, by the sentence that counts them."""
        return {str(each): self._languages[each.what] for each in self if each.reason == _OTHER_LANGUAGE}
