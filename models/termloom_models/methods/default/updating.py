"""An update of the default method: the views learn the new pairs, and the terms they touch are ranked again.

The blend, the forest and the calibration stay as the last full run left them. All other terms keep their
lists, and take part in the competition with the affinities that they had.
"""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import TYPE_CHECKING, cast

import numpy as np

from termloom_models.contradictions import ContradictionFinder
from termloom_models.methods.default.carryover import Carryover
from termloom_models.methods.default.competition import Rivalry, compete, shares
from termloom_models.methods.default.contradicted import demote_contradicted
from termloom_models.methods.default.cross_fitting import TERMS_AT_ONCE, WeightedPairs
from termloom_models.methods.default.doubts import HeldOut, find_doubts
from termloom_models.methods.default.problem import Problem
from termloom_models.methods.default.shortlist import NO_TARGET, Shortlists
from termloom_models.methods.default.training import (
    MIN_SEEDS_FOR_FOREST,
    Trained,
    answer_ranks,
    open_chances,
    spelt_out,
)
from termloom_models.methods.default.view_set import ViewSet
from termloom_models.model import Report
from termloom_models.news import NEWS, has_outgrown
from termloom_models.numerics.arrays import Floats, Ints, Mask, Sparse, slices
from termloom_models.numerics.matrices import lookup
from termloom_models.numerics.parallel import spread
from termloom_models.task import Task
from termloom_models.views.base import Growth
from termloom_models.views.pieces import PieceView

if TYPE_CHECKING:
    from termloom_models.methods.default.model import DefaultModel

# A term is ranked again once the competition has moved one of its probabilities by this much.
DRIFT = 0.05
# What is learnt about a less likely candidate makes no difference to its term.
CONTENDER = 0.1
SURE = 0.98
# If more of the seeds are withdrawn at once, the forest has learnt too much from them.
MOST_WITHDRAWN = 0.05


@dataclass
class _Lists:
    """Every source's candidates in today's numbers. All arrays are (sources, width), as in `Carryover`."""

    targets: Ints
    valid: Mask
    probabilities: Floats
    affinity: Floats
    expected: Floats


class Updater:
    """For one update of one model."""

    def __init__(self, model: "DefaultModel", carryover: Carryover, task: Task, problem: Problem) -> None:
        self._model, self._carryover, self._task, self._problem = model, carryover, task, problem
        self._source_rows = problem.source_numbers(model.sources)
        self._target_rows = problem.target_numbers(model.targets)
        self._seeds = WeightedPairs.seeds_of(problem)
        self._learnt = self._renumbered(carryover.pairs[: model.report.seed_pairs])
        self._guesses = self._renumbered(carryover.pairs[model.report.seed_pairs :])
        self._is_new = ~np.isin(self._codes(self._seeds), self._codes(self._learnt))
        self._is_withdrawn = ~np.isin(self._codes(self._learnt), self._codes(self._seeds))
        self._was_offered = np.zeros(len(problem.targets), bool)
        offered = self._target_rows[: model.lexicon_size]
        self._was_offered[offered[offered >= 0]] = True

    @property
    def has_withdrawals(self) -> bool:
        return bool(self._is_withdrawn.any())

    @property
    def is_enough(self) -> bool:
        """Whether an update can stand in for a full run."""
        problem, at_full_run = self._problem, int(self._carryover.seeds_at_full_run)
        # Any term could be the one that a new free target is for.
        has_new_targets = (~self._was_offered & ~problem.is_taken)[: problem.lexicon_size].any()
        return not (
            at_full_run < MIN_SEEDS_FOR_FOREST
            or has_outgrown(at_full_run, problem.seeds.nnz)
            or has_new_targets
            or self._is_withdrawn.sum() > MOST_WITHDRAWN * at_full_run
            or Shortlists.width(len(problem.targets)) != self._model.candidates.shape[1]
        )

    def run(self, view_set: ViewSet, finder: ContradictionFinder) -> tuple[Trained, Mask]:
        """The result, and which sources have other candidates now.

        Args:
            view_set: The views of today's lexicons. What they have learnt so far is ignored.
            finder: One that has learnt from `known_pairs`.
        """
        problem = self._problem
        lists, is_disturbed = self._carried_lists()
        report = self._report(lists)
        _, standings, now = self._compete(lists)
        is_disturbed |= np.abs(now - lists.expected).max(axis=1) >= DRIFT
        is_stale = (is_disturbed | self._touched_by_news(view_set, lists)) & ~problem.is_settled
        # Synonyms share their candidates and their guesses.
        is_stale = np.isin(problem.concepts, problem.concepts[is_stale])

        guesses = self._guesses[(self._guesses.sources >= 0) & (self._guesses.targets >= 0)]
        # A term is ranked by views that have not learnt its own guess, which would only confirm itself.
        guesses = guesses[(problem.is_open & ~is_stale)[guesses.sources]]
        view_set = self._learn(view_set, guesses)
        if len(rows := np.flatnonzero(is_stale)):
            standings = self._rank(view_set, rows, lists)
            lists.probabilities[rows] = demote_contradicted(
                finder,
                [problem.sources[row] for row in rows],
                problem.targets,
                lists.targets[rows],
                lists.probabilities[rows],
            )
        if len(self._guesses.sources):
            rows = np.flatnonzero(is_stale & problem.is_open)
            guesses += WeightedPairs.guesses(rows, lists.targets[rows], lists.expected[rows])

        chances = open_chances(problem, lists.probabilities) if report.calibrated else np.zeros(0)
        report = replace(report, answerable_share=fmean(chances) if len(chances) else None)
        carryover = Carryover.of(
            self._seeds + guesses,
            lists.affinity,
            lists.expected,
            problem.is_settled,
            int(self._carryover.seeds_at_full_run),
        )
        candidates = np.where(lists.valid, lists.targets, NO_TARGET)
        held_out = HeldOut(candidates, lists.probabilities)
        reranker = self._model.reranker
        trained = Trained(
            view_set,
            reranker,
            standings,
            candidates,
            lists.probabilities,
            held_out,
            self.known_pairs,
            finder,
            report,
            carryover,
        )
        return trained, is_stale | self._has_other_answers()

    def _carried_lists(self) -> tuple[_Lists, Mask]:
        """The model's lists without what is ruled out today, and the sources whose list no longer fits."""
        model, problem = self._model, self._problem
        everyone = np.arange(len(problem.sources))
        was_valid = self._carried(model.candidates != NO_TARGET)
        targets = self._carried(self._target_rows[model.candidates])
        valid = was_valid & (targets >= 0) & (targets < problem.lexicon_size)
        targets *= valid
        valid &= ~lookup(problem.rejected, everyone, targets)
        probabilities = self._carried(np.exp(model.log_probabilities, dtype=np.float64))
        newly_taken = self._taken(targets) & ~self._carried(model.is_taken[model.candidates])
        has_lost = ((was_valid & ~valid) | newly_taken) & (probabilities >= DRIFT)
        probabilities *= valid * np.where(newly_taken, min(1, np.exp(model.reranker.blend.taken_penalty)), 1)
        affinity, expected = (
            self._carried(each.astype(np.float64))
            for each in (self._carryover.affinity, self._carryover.expected)
        )
        is_disturbed = has_lost.any(axis=1) | ~self._carried(~self._carryover.is_settled)
        rejections = set(spelt_out(model.rejected, model.sources, model.targets))
        rejections ^= set(
            spelt_out(np.column_stack(problem.rejected.nonzero()), problem.sources, problem.targets)
        )
        regrouped = {
            term
            for term in model.synonyms.keys() | self._task.synonyms.keys()
            if set(model.synonyms.get(term, ())) != set(self._task.synonyms.get(term, ()))
        }
        rows = problem.source_numbers([*(source for source, _ in rejections), *regrouped])
        is_disturbed[rows[rows >= 0]] = True
        return _Lists(targets, valid, probabilities, affinity, expected), is_disturbed

    def _touched_by_news(self, view_set: ViewSet, lists: _Lists) -> Mask:
        """The sources with a stem that the changed pairs tell something new of, or with such a contender."""
        stems = cast(PieceView, view_set.views["stems"]).vocabulary
        changed = self._seeds[self._is_new] + self._learnt[self._is_withdrawn]

        # What the model has guessed already is less of a surprise.
        known = self._seeds + self._learnt[self._is_withdrawn] + self._guesses

        def news(terms: Sparse, changed: Ints, rows: Ints) -> Floats:
            """For each term, the changed pairs' largest share in the uses of any of its stems."""
            uses = known.weights[rows >= 0] @ terms[rows[rows >= 0]]
            changes = terms[changed[changed >= 0]].sum(axis=0)
            largest: Floats = terms.multiply(changes / np.maximum(uses, 1)).max(axis=1).toarray().ravel()
            return largest

        of_sources = news(stems.sources.binary, changed.sources, known.sources)
        of_targets = news(stems.targets.binary, changed.targets, known.targets)
        of_contenders = (of_targets[lists.targets] * (lists.probabilities >= CONTENDER)).max(axis=1)
        # More of the same is no news to a term that is sure. A withdrawn pair may be why it is.
        is_sure = (lists.probabilities.max(axis=1) >= SURE) & (not self.has_withdrawals)
        touched: Mask = np.maximum(of_sources, of_contenders) >= np.where(is_sure, 1, NEWS)
        return touched

    def _learn(self, view_set: ViewSet, guesses: WeightedPairs) -> ViewSet:
        """Counts can be added to. To be rid of a pair or a guess without trace, the views start again."""
        state = self._model.view_state
        if self.has_withdrawals or len(self._guesses.sources):
            pairs = self._seeds + guesses
            learnt = view_set.study(pairs.sources, pairs.targets)(pairs.weights)
        else:
            seeds = self._seeds
            growth = Growth(seeds.sources, seeds.targets, self._is_new, self._source_rows, self._target_rows)
            learnt = view_set.extended(state, growth)
        return learnt.narrowed_as(state)

    def _rank(self, view_set: ViewSet, rows: Ints, lists: _Lists) -> Floats:
        """Put new lists for these sources into `lists`, and return the standings."""
        problem, reranker = self._problem, self._model.reranker

        def shortlist(block: slice) -> Shortlists:
            terms = [problem.sources[row] for row in rows[block]]
            return view_set.shortlist(terms, problem.offered_to(rows[block]))

        found = Shortlists.join(list(spread(shortlist, slices(len(rows), TERMS_AT_ONCE // 2))))
        found = replace(found, valid=found.valid & ~lookup(problem.rejected, rows, found.targets))
        lists.targets[rows], lists.valid[rows] = found.targets, found.valid
        lists.affinity[rows] = reranker.blend.affinity(found)
        rivalry, standings, now = self._compete(lists)
        lists.expected[rows] = now[rows]
        lists.probabilities[rows] = reranker.probabilities(found, rivalry[rows])
        return standings

    def _compete(self, lists: _Lists) -> tuple[Rivalry, Floats, Floats]:
        """As `compete`, and the blend's probabilities after it."""
        problem, penalty = self._problem, self._model.reranker.blend.taken_penalty
        affinity = np.where(lists.valid, lists.affinity, -np.inf)
        odds = np.exp(affinity + penalty * self._taken(lists.targets))
        rivalry, standings = compete(
            lists.targets, affinity, odds, problem.concepts, problem.is_open, len(problem.targets)
        )
        return rivalry, standings, shares(odds / (1 + rivalry.claims))

    def _report(self, lists: _Lists) -> Report:
        """A new seed is measured by the list that its term had before anyone had told the model the answer.

        That is fair only if the list could hold the answer, so a typed translation waits for a full run.
        """
        problem, before = self._problem, self._model.report
        could_hold = np.zeros(len(problem.sources), bool)
        could_hold[self._seeds.sources[self._is_new & self._was_offered[self._seeds.targets]]] = True
        rows = np.flatnonzero(could_hold & self._carried(~self._carryover.is_settled))
        # As they were: a rival that has been rejected or taken since still came first.
        was_valid = self._model.candidates != NO_TARGET
        probabilities = self._carried(np.exp(self._model.log_probabilities, dtype=np.float64) * was_valid)
        right = lookup(problem.seeds, rows, lists.targets[rows]) & lists.valid[rows]
        measured = {
            problem.sources[row]: int(rank) if rank < np.inf else None
            for row, rank in zip(rows, answer_ranks(probabilities[rows], right), strict=True)
        }
        unchanged = {
            problem.sources[row] for row in np.flatnonzero(problem.is_seed & ~self._has_other_answers())
        }
        ranks = {term: rank for term, rank in before.held_out_ranks.items() if term in unchanged} | measured

        standing = {*self._task.seeds, *self._task.taken}
        fresh = replace(
            self._task, seeds=[pair for pair in self._task.seeds if pair[0] in measured], taken=()
        )
        held_out = HeldOut(np.where(lists.valid, lists.targets, NO_TARGET), probabilities)
        doubts = [doubt for doubt in before.doubts if (doubt.source, doubt.target) in standing]
        doubts += find_doubts(fresh, problem, held_out) if before.calibrated else []
        seeds = (problem.sources[row] for row in np.flatnonzero(problem.is_seed))
        return replace(
            before,
            seed_pairs=int(problem.seeds.nnz),
            top1=fmean(rank == 1 for rank in ranks.values()) if ranks else None,
            top10=fmean(rank is not None and rank <= 10 for rank in ranks.values()) if ranks else None,
            held_out_ranks=ranks,
            unmeasured=tuple(term for term in seeds if term not in ranks),
            doubts=tuple(sorted(doubts, key=lambda doubt: doubt.probability - doubt.rival_probability)),
        )

    @property
    def known_pairs(self) -> Ints:
        """Contrasts take many pairs to learn, so new ones wait for a full run."""
        sources, targets = self._model.known_pairs.T
        known = self._renumbered(WeightedPairs(sources, targets, np.ones(len(sources))))
        stays = ~np.isin(self._codes(known), [-1, *self._codes(self._learnt[self._is_withdrawn])])
        return np.column_stack([known.sources, known.targets])[stays]

    def _has_other_answers(self) -> Mask:
        rows = np.append(self._seeds.sources[self._is_new], self._learnt.sources[self._is_withdrawn])
        return np.isin(np.arange(len(self._problem.sources)), rows)

    def _taken(self, targets: Ints) -> Mask:
        problem = self._problem
        return problem.is_taken[targets] & ~lookup(problem.sole_owned, np.arange(len(targets)), targets)

    def _carried(self, values: np.ndarray) -> np.ndarray:
        """From a row for each of the model's sources to one for each of today's. New ones get zeros."""
        carried = np.zeros((len(self._problem.sources), *values.shape[1:]), values.dtype)
        stays = self._source_rows >= 0
        carried[self._source_rows[stays]] = values[stays]
        return carried

    def _renumbered(self, pairs: WeightedPairs) -> WeightedPairs:
        return WeightedPairs(
            self._source_rows[pairs.sources], self._target_rows[pairs.targets], pairs.weights
        )

    def _codes(self, pairs: WeightedPairs) -> Ints:
        """One number for each pair; -1 if one of its terms is gone."""
        codes = pairs.sources * np.int64(len(self._problem.targets)) + pairs.targets
        return np.where((pairs.sources >= 0) & (pairs.targets >= 0), codes, -1)
