"""Training of the default method: guess likely pairs, shortlist every source, and grow the forest.

A *labelled* source is one whose answer is known, from a seed pair, a bridge example or a sure guess.
"""

from dataclasses import dataclass, replace

import numpy as np

from termloom_models.contradictions import ContradictionFinder
from termloom_models.errors import TrainingError
from termloom_models.methods.default.answer_share import chance_of_an_answer, estimate_odds_factor
from termloom_models.methods.default.blend import Blend
from termloom_models.methods.default.carryover import Carryover
from termloom_models.methods.default.competition import Rivalry, compete, shares
from termloom_models.methods.default.contradicted import demote_contradicted
from termloom_models.methods.default.cross_fitting import (
    WeightedPairs,
    cross_fit,
    final_learner,
)
from termloom_models.methods.default.doubts import HeldOut
from termloom_models.methods.default.problem import Problem
from termloom_models.methods.default.reranking import (
    NO_FOLD,
    PRIOR_MIX,
    Reranker,
    choose_finalists,
    examples_of,
    odds_of,
    train_reranker,
)
from termloom_models.methods.default.shortlist import NO_TARGET, Shortlists
from termloom_models.methods.default.view_set import ViewSet
from termloom_models.model import Progress, Report
from termloom_models.numerics.arrays import Floats, Ints, Mask, even_sample, slices
from termloom_models.numerics.matrices import lookup
from termloom_models.numerics.parallel import spread
from termloom_models.task import NO_ANSWER_SHARE, Pair
from termloom_models.views.base import View

# About 4 GB on two cores, with terms of a few words.
MAX_TERMS = 150_000
MAX_SEEDS = 75_000
SURE_GUESS = 0.9
GUESSES_FOR_FOREST = 2000
MAX_SEEDS_FOR_GUESSING = 3500
FEW_SEEDS = 1500
MIN_SEEDS_FOR_FOREST = 50
MIN_SEEDS_FOR_FIGURES = 10
TERMS_FOR_BLEND = 5000
TERMS_FOR_FOREST = 12_000
TERMS_AT_ONCE = 512
# These are left out while guessing, for speed.
SLOW_VIEWS = ("syllables", "letters", "projection", "alignment")


@dataclass(frozen=True)
class Trained:
    """Attributes:
    view_set: Views that learnt from all pairs, for terms that are in no lexicon.
    standings: The outcome of the competition, for such terms too.
    candidates, probabilities: For the problem's sources, (sources, width); `NO_TARGET` marks an empty place.
    known_pairs: What contrasts are learnt from: the seeds, and while they are few, sure guesses. (pairs, 2).
    """

    view_set: ViewSet
    reranker: Reranker
    standings: Floats
    candidates: Ints
    probabilities: Floats
    held_out: HeldOut
    known_pairs: Ints
    finder: ContradictionFinder
    report: Report
    carryover: Carryover


@dataclass(frozen=True)
class _Round:
    """All sources, shortlisted, blended and set against each other."""

    shortlist: Shortlists
    right: Mask
    rejected: Mask
    blend: Blend
    affinity: Floats
    rivalry: Rivalry
    standings: Floats
    probabilities: Floats


def train(problem: Problem, optional_views: dict[str, View], progress: Progress) -> Trained:
    progress(0.0, "Reading the terms")
    view_set = ViewSet.of_lexicons(problem.sources, problem.targets).joined_by(optional_views)
    return train_views(problem, view_set, progress)


def train_views(problem: Problem, view_set: ViewSet, progress: Progress) -> Trained:
    """Train with a given choice of views."""
    pairs = seeds = WeightedPairs.seeds_of(problem)

    rounds = _guessing_rounds(problem)
    if rounds:
        # An analogy with a guess would be another term's opinion, which the competition counts already.
        view_set = view_set.without("analogies")
    quick = view_set.without(*SLOW_VIEWS)
    ranks = None
    for done in range(rounds):
        progress(0.05 + 0.3 * done / rounds, "Learning from likely matches")
        shortlist = cross_fit(problem, quick.study(pairs.sources, pairs.targets), pairs, lambda _: None)
        guessing = _blend_and_compete(problem, quick, shortlist)
        pairs = _with_guesses(problem, seeds, guessing)
        if ranks is None:
            # Guesses hand what a seed taught back to its own fold, which flatters all later ranks.
            ranks = answer_ranks(guessing.probabilities[problem.is_seed], guessing.right[problem.is_seed])

    label = "Finding candidates"
    progress(0.35, label)
    learn = final_learner(problem, view_set.study(pairs.sources, pairs.targets), pairs)
    shortlist = cross_fit(problem, learn, pairs, lambda done: progress(0.4 + 0.4 * done, label))
    view_set = learn(pairs.weights)
    del learn  # it holds the largest arrays of a training
    return _judge(problem, view_set, pairs, shortlist, ranks, progress)


def _judge(
    problem: Problem,
    view_set: ViewSet,
    learnt: WeightedPairs,
    shortlist: Shortlists,
    ranks_before_guessing: Floats | None,
    progress: Progress,
) -> Trained:
    """From every source's shortlist to its probabilities."""
    final = _blend_and_compete(problem, view_set, shortlist)
    has_guessed = ranks_before_guessing is not None
    guesses = _sure_guesses(problem, final) if has_guessed else np.zeros((0, 2), np.int32)
    known_pairs = np.vstack([np.column_stack(problem.seeds.nonzero()), guesses]).astype(np.int32)
    from_guesses = problem.has_answer.sum() < MIN_SEEDS_FOR_FOREST <= len(known_pairs)
    if from_guesses:
        examples = guesses[even_sample(len(guesses), GUESSES_FOR_FOREST)]
        problem = problem.with_examples(spelt_out(examples, problem.sources, problem.targets))
        final = _blend_and_compete(problem, view_set, shortlist)

    progress(0.82, "Growing the forest")
    labelled = _labelled_sample(problem, TERMS_FOR_FOREST)
    reranker, out_of_fold = _rerank(problem, final, labelled, from_guesses)
    progress(0.95, "Ranking")
    allowed = replace(shortlist, valid=shortlist.valid & ~final.rejected)
    blocks = slices(len(problem.sources), TERMS_AT_ONCE)
    probabilities = np.vstack(
        list(spread(lambda b: reranker.as_trained(allowed[b], final.rivalry[b]), blocks))
    )
    # An example's source is still open, and must not be ranked by a forest that was told its answer.
    is_example = ~problem.is_seed[labelled]
    probabilities[labelled[is_example]] = out_of_fold[is_example]
    held_out = HeldOut(np.where(allowed.valid, shortlist.targets, NO_TARGET), probabilities.copy())
    held_out.probabilities[labelled] = out_of_fold
    candidates = np.where(held_out.targets < problem.lexicon_size, held_out.targets, NO_TARGET)

    # Bridge examples are the commonest words. Measured against them, most rarer terms would seem unanswered.
    if reranker.forest and (from_guesses or problem.is_seed.sum() >= MIN_SEEDS_FOR_FOREST):
        trained_share = (1 - NO_ANSWER_SHARE) * float(final.right[labelled].any(axis=1).mean())
        free_targets = int((~problem.is_taken[: problem.lexicon_size]).sum())
        factor = estimate_odds_factor(
            open_chances(problem, probabilities), trained_share, *problem.settled_counts, free_targets
        )
        reranker = replace(reranker, odds_factor=factor)
        probabilities = reranker.adjusted(probabilities, allowed, final.rivalry)
    pairs = spelt_out(known_pairs, problem.sources, problem.targets)
    finder = ContradictionFinder(problem.languages, problem.sources, problem.targets, pairs)
    # A seed's own pair is certain anyway, and would take most of the time.
    rows = np.flatnonzero(~problem.is_seed)
    probabilities[rows] = demote_contradicted(
        finder, [problem.sources[row] for row in rows], problem.targets, candidates[rows], probabilities[rows]
    )

    ranks = ranks_before_guessing
    if ranks is None:
        ranks = answer_ranks(held_out.probabilities[problem.is_seed], final.right[problem.is_seed])
    chances = open_chances(problem, probabilities) if reranker.forest else None
    report = _report(problem, ranks, chances, understated=has_guessed)
    progress(1.0, "Done")
    carryover = Carryover.of(
        learnt, final.affinity, final.probabilities, problem.is_settled, report.seed_pairs
    )
    return Trained(
        view_set,
        reranker,
        final.standings,
        candidates,
        probabilities,
        held_out,
        known_pairs,
        finder,
        report,
        carryover,
    )


def spelt_out(pairs: Ints, sources: list[str], targets: list[str]) -> list[Pair]:
    return [(sources[source], targets[target]) for source, target in pairs.tolist()]


def _sure_guesses(problem: Problem, final: _Round) -> Ints:
    """Pairs of an open source's and a target's number, (guesses, 2)."""
    rows, places = np.nonzero((final.probabilities > SURE_GUESS) & problem.is_open[:, None])
    return np.column_stack([rows, final.shortlist.targets[rows, places]])


def open_chances(problem: Problem, probabilities: Floats) -> Floats:
    """For each open concept, its chance of an answer: the best of any of its synonyms."""
    chances = np.zeros(len(problem.sources))
    np.maximum.at(chances, problem.concepts, chance_of_an_answer(probabilities))
    return chances[np.unique(problem.concepts[problem.is_open])]


def check_size(problem: Problem) -> None:
    for what, count, limit in (
        ("source terms", len(problem.sources), MAX_TERMS),
        ("target terms", len(problem.targets), MAX_TERMS),
        ("seed pairs", problem.seeds.nnz, MAX_SEEDS),
    ):
        if count > limit:
            raise TrainingError(
                f"The project is too large to train: it has {count:,} {what}, and the limit is {limit:,}. "
                "Split it, for example by subject."
            )


def _guessing_rounds(problem: Problem) -> int:
    """How often to add likely matches to the seeds. Once seeds are many, they add too little."""
    seeds = problem.is_seed.sum()
    if seeds > MAX_SEEDS_FOR_GUESSING or problem.is_open.sum() < 3 * min(seeds, FEW_SEEDS):
        return 0
    # With bridge examples the blend is fitted from the start, and the guesses settle as soon as with seeds.
    return 6 if problem.has_answer.sum() < FEW_SEEDS / 3 else 2


def _labelled_sample(problem: Problem, most: int) -> Ints:
    rows = np.flatnonzero(problem.has_answer)
    return rows[even_sample(len(rows), most)]


def _blend_and_compete(problem: Problem, view_set: ViewSet, shortlist: Shortlists) -> _Round:
    everyone = np.arange(len(problem.sources))
    right = lookup(problem.answers, everyone, shortlist.targets) & shortlist.valid
    rejected = lookup(problem.rejected, everyone, shortlist.targets) & shortlist.valid
    labelled = _labelled_sample(problem, TERMS_FOR_BLEND)
    blend = view_set.prior_blend(shortlist).fitted(shortlist[labelled], right[labelled])
    affinity = np.where(shortlist.valid & ~rejected, blend.affinity(shortlist), -np.inf)
    odds = odds_of(blend, shortlist) * ~rejected
    rivalry, standings = compete(
        shortlist.targets, affinity, odds, problem.concepts, problem.is_open, len(problem.targets)
    )
    return _Round(
        shortlist, right, rejected, blend, affinity, rivalry, standings, shares(odds / (1 + rivalry.claims))
    )


def _with_guesses(problem: Problem, seeds: WeightedPairs, guessing: _Round) -> WeightedPairs:
    rows = np.flatnonzero(problem.is_open)
    return seeds + WeightedPairs.guesses(rows, guessing.shortlist.targets[rows], guessing.probabilities[rows])


def _rerank(problem: Problem, final: _Round, labelled: Ints, from_guesses: bool) -> tuple[Reranker, Floats]:
    """The reranker, grown on these sources, and their held-out probabilities."""
    shortlist, rivalry = final.shortlist[labelled], final.rivalry[labelled]
    if len(labelled) < MIN_SEEDS_FOR_FOREST:
        reranker = Reranker(final.blend, None, PRIOR_MIX)
        return reranker, reranker.probabilities(shortlist, rivalry)

    # Where the answer is known, rejected candidates are among the wrong ones already.
    has_rejections = final.rejected.any(axis=1) & ~problem.has_answer
    finalists = choose_finalists(final.blend, final.shortlist[has_rejections], final.rivalry[has_rejections])
    rejected = final.rejected[has_rejections]
    judged = examples_of(finalists, np.zeros_like(rejected), rejected * 1.0, np.full(len(rejected), NO_FOLD))
    rejections = judged[judged.weights > 0]
    return train_reranker(
        final.blend,
        shortlist,
        rivalry,
        final.right[labelled],
        problem.hashes[labelled],
        rejections,
        from_guesses,
    )


def answer_ranks(probabilities: Floats, right: Mask) -> Floats:
    """For each term, the rank of its best answer from 1; infinite if none was shortlisted."""
    in_order = np.take_along_axis(right, np.argsort(-probabilities, axis=1, kind="stable"), axis=1)
    return np.where(in_order.any(axis=1), in_order.argmax(axis=1) + 1, np.inf)


def _report(problem: Problem, ranks: Floats, chances: Floats | None, understated: bool) -> Report:
    """`chances` are the open concepts' chances of an answer, if the scores are probabilities."""
    terms = [problem.sources[row] for row in np.flatnonzero(problem.is_seed)]
    enough = len(terms) >= MIN_SEEDS_FOR_FIGURES
    return Report(
        seed_pairs=int(problem.seeds.nnz),
        calibrated=chances is not None,
        top1=float(np.mean(ranks == 1)) if enough else None,
        top10=float(np.mean(ranks <= 10)) if enough else None,
        held_out_ranks={t: int(r) if r < np.inf else None for t, r in zip(terms, ranks, strict=True)},
        understated=understated,
        answerable_share=float(chances.mean()) if chances is not None and len(chances) else None,
    )
