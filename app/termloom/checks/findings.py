"""What the checks look at, and what they find."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from termloom.store import Side
from termloom_models.contradictions import Contradiction
from termloom_models.model import Doubt


class Kind(StrEnum):
    """The most serious first."""

    CODES = "codes"
    OPPOSITES = "opposites"
    SHARED = "shared"
    UNLIKELY = "unlikely"
    SPELLING = "spelling"


class CheckedPair(NamedTuple):
    """An approved pair, with the row ids of its source concept and of its target's concept."""

    source: str
    target: str
    source_id: int
    target_id: int
    bulk: bool = False


class Spelling(NamedTuple):
    word: str
    entries: tuple[CheckedPair, ...]


@dataclass(frozen=True)
class Finding:
    """Attributes:
    entries: The pairs at fault. For a spelling, those that differ from the commonest one.
    contradiction: The parts in which the one pair's terms differ.
    side, spellings: Where a word is spelt in several ways, and how; the commonest first.
    doubts: The model's, about any of the entries.
    """

    kind: Kind
    entries: tuple[CheckedPair, ...]
    contradiction: Contradiction | None = None
    side: Side = Side.TARGET
    spellings: tuple[Spelling, ...] = ()
    doubts: Mapping[CheckedPair, Doubt] = field(default_factory=dict)

    @cached_property
    def id(self) -> str:
        """The same for as long as the texts are, whatever a model thinks of them."""
        words = sorted(spelling.word for spelling in self.spellings)
        pairs = sorted((entry.source_id, entry.source, entry.target) for entry in self.entries)
        return hashlib.sha256(json.dumps([self.kind, self.side, words or pairs]).encode()).hexdigest()[:20]
