"""What is found."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, pairwise

# A start and an end, in characters of a term.
Span = tuple[int, int]
# One in each term of a pair.
Spans = tuple[Span, Span]


class Difference(StrEnum):
    CODES = "codes"
    UNITS = "units"
    SIGNS = "signs"
    OPPOSITES = "opposites"
    NEGATION = "negation"


_REASONS = {
    Difference.CODES: "Numbers or codes differ",
    Difference.UNITS: "Units differ",
    Difference.SIGNS: "Signs differ",
    Difference.OPPOSITES: "These words say different things",
    Difference.NEGATION: "Only one side is negated",
}


@dataclass(frozen=True)
class Contradiction:
    """Attributes:
    source_spans, target_spans: The parts at odds, in order. One side has none if it merely lacks something.
    """

    kind: Difference
    source: str
    target: str
    source_spans: Sequence[Span]
    target_spans: Sequence[Span]

    @property
    def reason(self) -> str:
        return _REASONS[self.kind]

    @property
    def is_of_words(self) -> bool:
        """Whether it rests on what words mean, which is less sure than numbers and signs are."""
        return self.kind in (Difference.OPPOSITES, Difference.NEGATION)

    @property
    def source_parts(self) -> list[str]:
        return _texts(self.source, self.source_spans)

    @property
    def target_parts(self) -> list[str]:
        return _texts(self.target, self.target_spans)

    @property
    def marked_source(self) -> list[tuple[str, bool]]:
        """The source in pieces, each with whether it is at odds."""
        return _marked(self.source, self.source_spans)

    @property
    def marked_target(self) -> list[tuple[str, bool]]:
        return _marked(self.target, self.target_spans)

    def __str__(self) -> str:
        source, target = (", ".join(parts) or "none" for parts in (self.source_parts, self.target_parts))
        return f"{self.reason}: {source} ↔ {target}"


def _marked(term: str, spans: Sequence[Span]) -> list[tuple[str, bool]]:
    bounds = pairwise([0, *chain(*spans), len(term)])
    return [(term[start:end], place % 2 == 1) for place, (start, end) in enumerate(bounds) if start < end]


def _texts(term: str, spans: Sequence[Span]) -> list[str]:
    return list(dict.fromkeys(term[start:end] for start, end in spans))
