"""Where a file can be read in two ways, the person who knows it is asked."""

from collections.abc import Callable
from dataclasses import dataclass, field

from termloom.formats.errors import FormatError

ChoiceValue = str | int | bool | list[str]


@dataclass(frozen=True)
class PossibleAnswer:
    label: str
    # The reading choices that say so, by name.
    choices: dict[str, ChoiceValue]


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[PossibleAnswer] = field(default_factory=list)

    def spelt_out(self, spell: Callable[[str, ChoiceValue], str]) -> str:
        """With what to pass for each answer. `spell` writes one choice, as a field or as a flag."""
        lines = [
            f"{answer.label}: {' '.join(spell(*choice) for choice in answer.choices.items())}"
            for answer in self.answers
        ]
        return "\n  ".join([self.text, *lines])


class ChoiceNeeded(FormatError):
    def __init__(self, text: str, *answers: PossibleAnswer) -> None:
        self.question = Question(text, list(answers))
        super().__init__(self.question.spelt_out(_as_field))


def question_in(error: Exception) -> Question | None:
    return error.question if isinstance(error, ChoiceNeeded) else None


def _as_field(name: str, value: ChoiceValue) -> str:
    values = value if isinstance(value, list) else [str(value).lower() if isinstance(value, bool) else value]
    return "&".join(f"{name}={each}" for each in values)
