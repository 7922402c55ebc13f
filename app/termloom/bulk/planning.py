"""What a reviewer needs to choose a threshold and the size of a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy.orm import Session

from termloom.bulk import accepting
from termloom.candidates.eligibility import Coverage
from termloom.store import Project

USUAL_THRESHOLDS = 0.99, 0.98, 0.95, 0.9, 0.8, 0.7


@dataclass(frozen=True)
class SamplePlan:
    """What the chosen threshold covers, and for comparison what it and the usual ones do, highest first."""

    chosen: Coverage
    coverages: Sequence[Coverage]

    @classmethod
    def at(cls, session: Session, project: Project, threshold: float) -> Self:
        thresholds = sorted({threshold, *USUAL_THRESHOLDS}, reverse=True)
        coverages = accepting.coverages(session, project, thresholds)
        return cls(coverages[thresholds.index(threshold)], coverages)

    @property
    def sizes(self) -> range:
        """A sample must leave something to accept, so there may be no size that will do."""
        return range(accepting.MIN_SAMPLE, min(accepting.MAX_SAMPLE + 1, len(self.chosen.covered)))

    @property
    def suggested_size(self) -> int:
        """Checking more than half would save little."""
        return min(accepting.DEFAULT_SAMPLE, max(len(self.chosen.covered) // 2, accepting.MIN_SAMPLE))
