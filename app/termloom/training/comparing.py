"""Whether a new model is clearly worse than the live one, and if so, whether to hold it back."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, Self

from scipy.special import bdtr

from termloom.store import TrainedModel
from termloom.training.snapshot import Snapshot
from termloom_models import Report
from termloom_models.shifted_rows import find_shift

# Strict, since a busy project takes this test many times a day.
SIGNIFICANCE = 0.01
# Among tens of thousands of pairs, a gap can be beyond chance and still too small to matter.
SMALLEST_GAP = 0.01
# The live model is out of date when it misses this share of the free targets, or has lost it of its seeds.
OUT_OF_DATE = 0.05
# So many new seed terms are suspect if they come first less than this share as often as the old ones.
MIN_NEW_TERMS = 30
SUSPECT_SHARE = 0.2


@dataclass(frozen=True)
class HeldOutRanks:
    """What a run was tested on, and how it did.

    Attributes:
        ranks: By `_case`, the best answer's rank while the concept was held out; None if not shortlisted.
        targets: Checksums of the spellings that it can offer.
        best: The `Yardstick` of the best model before it, unless it did as well itself.
        vetted: The cases that updates have learnt since the ranks were measured, and found not suspect.
    """

    ranks: dict[str, int | None]
    targets: list[int]
    best: dict[str, Any] | None = None
    vetted: list[str] = field(default_factory=list)

    @classmethod
    def of_run(cls, report: Report, data: Snapshot) -> Self:
        held_out = report.held_out_ranks
        ranks = {case: held_out[source] for source, case in _cases(data).items() if source in held_out}
        return cls(ranks, [_checksum(text) for text in data.task.targets] if ranks else [])

    @classmethod
    def of(cls, model: TrainedModel) -> Self:
        return cls(**model.record) if model.record else cls({}, [])

    def continued_by(self, update: Self) -> Self:
        """The record to keep of an update, which has only the full run's ranks to compare others with.

        People mostly decide on what the live model is sure of, so no other could match it on those terms.
        """
        ranks = {case: rank for case, rank in self.ranks.items() if case in update.ranks}
        later = update.ranks.keys() - ranks.keys()
        # Too few to judge wait for more.
        vetted = later if len(later - {*self.vetted}) >= MIN_NEW_TERMS else later & {*self.vetted}
        return replace(update, ranks=ranks, best=self.best, vetted=sorted(vetted))

    @property
    def concepts(self) -> set[str]:
        return {case.partition(":")[0] for case in self.ranks}


@dataclass(frozen=True)
class Yardstick:
    """What is needed of a model to compare others with it, also after its own record has been pruned."""

    model_id: int
    understated: bool
    ranks: dict[str, int | None]
    target_count: int

    @classmethod
    def of(cls, model: TrainedModel) -> Self:
        record = HeldOutRanks.of(model)
        return cls(model.id, model.understated, record.ranks, len(record.targets))

    @classmethod
    def best_up_to(cls, model: TrainedModel) -> Self:
        best = HeldOutRanks.of(model).best
        return cls(**best) if best else cls.of(model)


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
    """With the live model, or with the best before it if only that shows a clear decline.

    Otherwise a run of declines, each too small to tell from chance, could take the model anywhere.
    """
    with_live = _compare(new, Yardstick.of(live))
    if with_live and not with_live.clearly_worse:
        with_best = _compare(new, _yardstick_for(new, live))
        return with_best if with_best and with_best.clearly_worse else with_live
    return with_live


def pass_on_yardstick(new: TrainedModel, live: TrainedModel) -> None:
    """For a model that is not clearly worse. One that is, and goes live all the same, sets a new standard."""
    best = _yardstick_for(new, live)
    if (
        (comparison := _compare(new, best))
        and comparison.lost > comparison.gained
        and new.method == live.method
    ):
        new.record = vars(replace(HeldOutRanks.of(new), best=vars(best)))


def suspect_seeds(new: HeldOutRanks, live: TrainedModel | None, data: Snapshot) -> str | None:
    """What is wrong with the seed pairs that are new since the live model, which no comparison covers."""
    before = HeldOutRanks.of(live) if live else HeldOutRanks({}, [])
    ranks, known = new.ranks, {*before.ranks, *before.vetted}
    cases = _cases(data)
    added = [pair for pair in data.seeds_as_listed if cases[pair[0]] in ranks and cases[pair[0]] not in known]
    if shift := find_shift(added):
        return f"Its new seed pairs seem to be shifted by a row, from about “{added[shift.first][0]}” on."
    fresh = [rank == 1 for case, rank in ranks.items() if case not in known]
    old = [rank == 1 for rank in before.ranks.values()]
    if old and len(fresh) >= MIN_NEW_TERMS and fmean(fresh) < SUSPECT_SHARE * fmean(old):
        return (
            f"Of its {len(fresh):,} new seed terms, only {fmean(fresh):.0%} had their translation ranked "
            f"first, against {fmean(old):.0%} of the earlier ones."
        )
    return None


def out_of_date(live: TrainedModel, new: TrainedModel, data: Snapshot) -> str | None:
    """Why the live model no longer fits the project, however well it once did."""
    record = HeldOutRanks.of(live)
    free = set(data.task.targets) - {target for _, target in [*data.task.seeds, *data.task.taken]}
    if len({_checksum(text) for text in free} - set(record.targets)) > OUT_OF_DATE * len(free):
        return f"the target lexicon has many terms that model {live.id} cannot offer"
    if len(record.concepts - HeldOutRanks.of(new).concepts) > OUT_OF_DATE * len(record.ranks):
        return f"model {live.id} learnt from many pairs that have been withdrawn"
    return None


def _compare(new: TrainedModel, old: Yardstick) -> ModelComparison | None:
    """None if nothing fair can be said.

    Lower bounds are all measured at the same early stage of training, so they compare with each other, and
    a model that falls below one is worse. A lower bound that falls below a true figure shows nothing.
    """
    ours = HeldOutRanks.of(new).ranks
    firsts = [(ours[case] == 1, old.ranks[case] == 1) for case in ours.keys() & old.ranks.keys()]
    if not firsts or (new.understated and not old.understated):
        return None
    return ModelComparison(
        old.model_id, len(firsts), lost=firsts.count((False, True)), gained=firsts.count((True, False))
    )


def _yardstick_for(new: TrainedModel, live: TrainedModel) -> Yardstick:
    """The best model so far, unless the lexicon has since grown enough to make the same terms harder."""
    best = Yardstick.best_up_to(live)
    has_grown = len(HeldOutRanks.of(new).targets) > (1 + OUT_OF_DATE) * best.target_count
    return Yardstick.of(live) if has_grown else best


def _cases(data: Snapshot) -> dict[str, str]:
    """By source term."""
    answers = defaultdict(set)
    for source, target in data.task.seeds:
        answers[source].add(target)
    return {
        source: _case(concept_id, source, answers[source])
        for source, concept_id in data.seed_concepts.items()
    }


def _case(concept_id: int, source: str, targets: set[str]) -> str:
    """Two runs share a concept only if it had the same spelling and the same answers in both."""
    spellings = "\n".join([source, *sorted(targets)])
    return f"{concept_id}:{_checksum(spellings):x}"


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
