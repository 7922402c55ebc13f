"""A model's ranking for one source term, as it is stored and passed on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from termloom.store import Origin

# Producers of drafts. Any other is the name of an outside engine.
MODEL = "model"
FILE = "file"
MEMORY = "memory"


class Ranked(NamedTuple):
    """One line. A candidate is text: only one that a lexicon holds has a term."""

    text: str
    score: float
    origin: Origin
    term_id: int | None = None
    # Pieces of the source and of the target that translate each other.
    matches: Sequence[Sequence[str]] = ()
    # Words that occur near the source, with their translations that occur near the target.
    context: Sequence[Sequence[str]] = ()
    # What made a draft. None for a file's draft, which is on offer only as long as the file proposes it.
    producer: str | None = None
    # The approved pairs that a draft was built from.
    built_from: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Ranking:
    lines: Sequence[Ranked] = ()
    model_id: int | None = None

    @classmethod
    def stored(cls, lines: Sequence[Any], model_id: int) -> "Ranking":
        return cls(
            [Ranked(text, score, Origin(origin), *rest) for text, score, origin, *rest in lines], model_id
        )
