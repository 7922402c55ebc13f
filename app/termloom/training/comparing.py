"""Whether a new model is clearly worse than the live one, and if so, whether to hold it back."""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from scipy.special import bdtr

from termloom.store import TrainedModel
from termloom.training.snapshot import Snapshot
from termloom_models import Report

# Strict, since a busy project takes this test many times a day.
SIGNIFICANCE = 0.01
# Among tens of thousands of pairs, a gap can be beyond chance and still too small to matter.
SMALLEST_GAP = 0.01
# The live model is out of date when it misses this share of the free targets, or has lost it of its seeds.
OUT_OF_DATE = 0.05


@dataclass(frozen=True)
class HeldOutRanks:
    """What a run was tested on, and how it did.

    Attributes:
        ranks: By `_case`, the best answer's rank while the concept was held out; None if not shortlisted.
        targets: Checksums of the spellings that it can offer.
    """

    ranks: dict[str, int | None]
    targets: list[int]

    @classmethod
    def of_run(cls, report: Report, data: Snapshot) -> Self:
        answers = defaultdict(set)
        for source, target in data.task.seeds:
            answers[source].add(target)
        ranks = {
            _case(concept_id, source, answers[source]): report.held_out_ranks[source]
            for source, concept_id in data.seed_concepts.items()
            if source in report.held_out_ranks
        }
        return cls(ranks, [_checksum(text) for text in data.task.targets] if ranks else [])

    @classmethod
    def of(cls, model: TrainedModel) -> Self:
        return cls(**model.record) if model.record else cls({}, [])

    @property
    def concepts(self) -> set[str]:
        return {case.partition(":")[0] for case in self.ranks}


@dataclass(frozen=True)
class ModelComparison:
    """Of the held-out concepts that two models share, the newer `lost` or `gained` first place on some."""

    with_model_id: int
    shared: int
    lost: int
    gained: int

    @property
    def p_value(self) -> float:
        """McNemar's exact test, one-sided: how often an equally good model would gain this few."""
        changed = self.lost + self.gained
        return float(bdtr(self.gained, changed, 0.5)) if changed else 1.0

    @property
    def clearly_worse(self) -> bool:
        return self.p_value < SIGNIFICANCE and self.lost - self.gained >= SMALLEST_GAP * self.shared

    def __str__(self) -> str:
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return (
            f"Against model {self.with_model_id}, it lost first place on {self.lost:,} of the "
            f"{self.shared:,} held-out terms that they share, and gained it on {self.gained:,} ({p})."
        )


def compare(new: TrainedModel, live: TrainedModel) -> ModelComparison | None:
    """None if nothing fair can be said.

    Lower bounds are all measured at the same early stage of training, so they compare with each other, and
    a model that falls below one is worse. A lower bound that falls below a true figure shows nothing.
    """
    ours, theirs = HeldOutRanks.of(new).ranks, HeldOutRanks.of(live).ranks
    firsts = [(ours[case] == 1, theirs[case] == 1) for case in ours.keys() & theirs.keys()]
    if not firsts or (new.understated and not live.understated):
        return None
    return ModelComparison(
        live.id, len(firsts), lost=firsts.count((False, True)), gained=firsts.count((True, False))
    )


def out_of_date(live: TrainedModel, new: TrainedModel, data: Snapshot) -> str | None:
    """Why the live model no longer fits the project, however well it once did."""
    record = HeldOutRanks.of(live)
    free = set(data.task.targets) - {target for _, target in [*data.task.seeds, *data.task.taken]}
    if len({_checksum(text) for text in free} - set(record.targets)) > OUT_OF_DATE * len(free):
        return f"the target lexicon has many terms that model {live.id} cannot offer"
    if len(record.concepts - HeldOutRanks.of(new).concepts) > OUT_OF_DATE * len(record.ranks):
        return f"model {live.id} learnt from many pairs that have been withdrawn"
    return None


def _case(concept_id: int, source: str, targets: set[str]) -> str:
    """Two runs share a concept only if it had the same spelling and the same answers in both."""
    spellings = "\n".join([source, *sorted(targets)])
    return f"{concept_id}:{_checksum(spellings):x}"


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
