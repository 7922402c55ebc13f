"""Training of the default method.

Every source term is shortlisted by views that did not learn from its own pair. Seeds and open terms
thus look alike to the forest, and a guess cannot confirm itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from threading import Lock

import numpy as np

from termloom_models.arrays import Floats, Ints, Mask, even_sample, slices
from termloom_models.blend import Blend
from termloom_models.competition import Rivalry, compete, shares
from termloom_models.doubts import HeldOut
from termloom_models.errors import TrainingError
from termloom_models.evidence import Evidence
from termloom_models.model import Progress, Report
from termloom_models.parallel import spread
from termloom_models.problem import Problem, lookup
from termloom_models.reranking import (
    PRIOR_MIX,
    Examples,
    Reranker,
    choose_finalists,
    examples_of,
    odds_of,
    train_reranker,
)
from termloom_models.shortlist import Shortlist
from termloom_models.views.base import View

# About 4 GB on two cores, with terms of a few words.
MAX_TERMS = 150_000
MAX_SEEDS = 75_000
FOLDS = 5
# Even weak guesses help, each counted by its probability: the right ones agree, and the wrong ones scatter.
MIN_GUESS = 0.08
MAX_SEEDS_FOR_GUESSING = 1500
MIN_SEEDS_FOR_FOREST = 50
MIN_SEEDS_FOR_FIGURES = 10
MIN_SEEDS_FOR_SCREEN = 500
TERMS_FOR_SCREEN = 1000
TERMS_FOR_BLEND = 5000
TERMS_FOR_FOREST = 12_000
TERMS_AT_ONCE = 512
# These are left out while guessing, for speed.
SLOW_VIEWS = ("syllables", "letters", "projection", "alignment")

Learner = Callable[[Floats], Evidence]


@dataclass(frozen=True)
class Trained:
    """Attributes:
    evidence: Views that learnt from all pairs, for terms that are in no lexicon.
    standings: The outcome of the competition, for such terms too.
    candidates, probabilities: For the problem's sources, (sources, width); -1 marks an empty place.
    """

    evidence: Evidence
    reranker: Reranker
    standings: Floats
    candidates: Ints
    probabilities: Floats
    held_out: HeldOut
    report: Report


@dataclass(frozen=True)
class _Pairs:
    """What the views learn from: the seeds at weight 1, and guesses at their probability."""

    sources: Ints
    targets: Ints
    weights: Floats


@dataclass(frozen=True)
class _Round:
    """All sources, shortlisted, blended and set against each other."""

    shortlist: Shortlist
    right: Mask
    rejected: Mask
    blend: Blend
    rivalry: Rivalry
    standings: Floats
    probabilities: Floats


def train(problem: Problem, optional_views: dict[str, View], progress: Progress) -> Trained:
    progress(0.0, "Reading the terms")
    evidence = Evidence.of_lexicons(problem.sources, problem.targets).joined_by(optional_views)
    return train_views(problem, evidence, progress)


def train_views(problem: Problem, evidence: Evidence, progress: Progress) -> Trained:
    """Train with a given choice of views."""
    seed_sources, seed_targets = problem.seeds.nonzero()
    pairs = seeds = _Pairs(seed_sources, seed_targets, np.ones(problem.seeds.nnz, np.float32))

    rounds = _guessing_rounds(problem)
    if rounds:
        # An analogy with a guess would be another term's opinion, which the competition counts already.
        evidence = evidence.without("analogies")
    quick = evidence.without(*SLOW_VIEWS)
    ranks = None
    for done in range(rounds):
        progress(0.05 + 0.3 * done / rounds, "Learning from likely matches")
        shortlist = _cross_fit(problem, quick.study(pairs.sources, pairs.targets), pairs, lambda _: None)
        played = _play(problem, quick, shortlist)
        pairs = _with_guesses(problem, seeds, played)
        if ranks is None:
            # Guesses hand what a seed taught back to its own fold, which flatters all later ranks.
            ranks = _answer_ranks(played.probabilities[problem.is_seed], played.right[problem.is_seed])

    label = "Finding candidates"
    progress(0.35, label)
    learn = _with_screen(problem, evidence.study(pairs.sources, pairs.targets), pairs)
    shortlist = _cross_fit(problem, learn, pairs, lambda done: progress(0.4 + 0.4 * done, label))
    evidence = learn(pairs.weights)
    del learn
    final = _play(problem, evidence, shortlist)

    progress(0.82, "Growing the forest")
    teachers = _teachers(problem, TERMS_FOR_FOREST)
    reranker, held_out = _rerank(problem, final, teachers)
    progress(0.95, "Ranking")
    allowed = replace(shortlist, valid=shortlist.valid & ~final.rejected)
    blocks = slices(len(problem.sources), TERMS_AT_ONCE)
    probabilities = np.vstack(
        list(spread(lambda b: reranker.probabilities(allowed[b], final.rivalry[b]), blocks))
    )
    # A lesson's source is still open, and must not be ranked by a forest that was told its answer.
    is_lesson = ~problem.is_seed[teachers]
    probabilities[teachers[is_lesson]] = held_out[is_lesson]
    candidates = np.where(allowed.valid & (shortlist.targets < problem.lexicon_size), shortlist.targets, -1)
    unflattered = probabilities.copy()
    unflattered[teachers] = held_out
    if ranks is None:
        ranks = _answer_ranks(unflattered[problem.is_seed], final.right[problem.is_seed])
    report = _report(problem, ranks, calibrated=reranker.forest is not None, understated=rounds > 0)
    opinions = HeldOut(np.where(allowed.valid, shortlist.targets, -1), unflattered)
    progress(1.0, "Done")
    return Trained(evidence, reranker, final.standings, candidates, probabilities, opinions, report)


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
    if seeds > MAX_SEEDS_FOR_GUESSING or problem.is_open.sum() < 3 * seeds:
        return 0
    # With many lessons the blend is fitted from the start, and the guesses settle as soon as with seeds.
    return 6 if problem.has_answer.sum() < MAX_SEEDS_FOR_GUESSING / 3 else 2


def _folds(problem: Problem, pairs: _Pairs) -> Ints:
    """Each source's fold. Open terms need none until there are guesses, and share an extra one."""
    has_guesses = not problem.is_seed[pairs.sources].all()
    open_folds = problem.hashes[problem.concepts] % FOLDS if has_guesses else FOLDS
    return np.where(problem.is_seed, problem.hashes % FOLDS, open_folds)


def _with_screen(problem: Problem, learn: Learner, pairs: _Pairs) -> Learner:
    """Give the views a screen: a blend for the wide first cut, fitted on one fold of the answers."""
    folds = _folds(problem, pairs)
    rows = np.flatnonzero(problem.has_answer & (folds == 0))
    if len(rows) * FOLDS < MIN_SEEDS_FOR_SCREEN:
        return learn
    rows = rows[even_sample(len(rows), TERMS_FOR_SCREEN)]
    views = learn(pairs.weights * (folds[pairs.sources] != 0))
    terms = [problem.sources[row] for row in rows]
    wide = views.first_cut(terms, problem.is_taken, problem.lexicon_size, problem.sole_owned[rows])
    right = lookup(problem.answers, rows, wide.targets) & wide.valid
    screen = _prior(views.screening, wide).fitted(wide, right, problem.no_answer_share).feature_weights
    return lambda weights: replace(learn(weights), screen=screen)


def _cross_fit(
    problem: Problem, learn: Learner, pairs: _Pairs, progress: Callable[[float], None]
) -> Shortlist:
    """Shortlist every source by the views that `learn` makes without the pairs of its fold."""
    folds = _folds(problem, pairs)
    whole: list[np.ndarray] = []
    allocating = Lock()

    def shortlist_fold(fold: int) -> int:
        views = learn(pairs.weights * (folds[pairs.sources] != fold))
        members = np.flatnonzero(folds == fold)
        for block in slices(len(members), TERMS_AT_ONCE):
            rows = members[block]
            terms = [problem.sources[row] for row in rows]
            part = views.shortlist(terms, problem.is_taken, problem.lexicon_size, problem.sole_owned[rows])
            with allocating:
                if not whole:
                    whole.extend(np.empty((len(folds), *a.shape[1:]), a.dtype) for a in vars(part).values())
            for array, values in zip(whole, vars(part).values(), strict=True):
                array[rows] = values
        return len(members)

    for done in accumulate(spread(shortlist_fold, np.unique(folds)[::-1].tolist())):
        progress(done / len(folds))
    return Shortlist(*whole)


def _teachers(problem: Problem, most: int) -> Ints:
    """Some of the sources whose answer is known."""
    rows = np.flatnonzero(problem.has_answer)
    return rows[even_sample(len(rows), most)]


def _prior(evidence: Evidence, shortlist: Shortlist) -> Blend:
    return Blend.prior(np.array(list(evidence.prior_weights.values()), np.float32), shortlist)


def _play(problem: Problem, evidence: Evidence, shortlist: Shortlist) -> _Round:
    everyone = np.arange(len(problem.sources))
    right = lookup(problem.answers, everyone, shortlist.targets) & shortlist.valid
    rejected = lookup(problem.rejected, everyone, shortlist.targets) & shortlist.valid
    teachers = _teachers(problem, TERMS_FOR_BLEND)
    blend = _prior(evidence, shortlist).fitted(shortlist[teachers], right[teachers], problem.no_answer_share)
    affinity = np.where(shortlist.valid & ~rejected, blend.affinity(shortlist), -np.inf)
    odds = odds_of(blend, shortlist) * ~rejected
    rivalry, standings = compete(
        shortlist.targets, affinity, odds, problem.concepts, problem.is_open, len(problem.targets)
    )
    return _Round(shortlist, right, rejected, blend, rivalry, standings, shares(odds / (1 + rivalry.claims)))


def _with_guesses(problem: Problem, seeds: _Pairs, played: _Round) -> _Pairs:
    probabilities = played.probabilities.astype(np.float32)
    likely = (probabilities > MIN_GUESS) & problem.is_open[:, None]
    return _Pairs(
        np.append(seeds.sources, np.nonzero(likely)[0]),
        np.append(seeds.targets, played.shortlist.targets[likely]),
        np.append(seeds.weights, probabilities[likely]),
    )


def _rerank(problem: Problem, final: _Round, teachers: Ints) -> tuple[Reranker, Floats]:
    """The reranker, grown on these sources, and their held-out probabilities."""
    shortlist, rivalry = final.shortlist[teachers], final.rivalry[teachers]
    if len(teachers) < MIN_SEEDS_FOR_FOREST:
        reranker = Reranker(final.blend, None, PRIOR_MIX)
        return reranker, reranker.probabilities(shortlist, rivalry)

    # Where the answer is known, rejected candidates are among the wrong ones already.
    refusers = final.rejected.any(axis=1) & ~problem.has_answer
    finalists = choose_finalists(final.blend, final.shortlist[refusers], final.rivalry[refusers])
    rejected = final.rejected[refusers]
    judged = examples_of(finalists, np.zeros_like(rejected), rejected * 1.0, np.full(len(rejected), -1))
    rejections = Examples(*(array[judged.weights > 0] for array in vars(judged).values()))
    return train_reranker(
        final.blend,
        shortlist,
        rivalry,
        final.right[teachers],
        problem.hashes[teachers],
        problem.no_answer_share,
        rejections,
    )


def _answer_ranks(probabilities: Floats, right: Mask) -> Floats:
    """For each term, the rank of its best answer from 1; infinite if none was shortlisted."""
    in_order = np.take_along_axis(right, np.argsort(-probabilities, axis=1, kind="stable"), axis=1)
    return np.where(in_order.any(axis=1), in_order.argmax(axis=1) + 1, np.inf)


def _report(problem: Problem, ranks: Floats, *, calibrated: bool, understated: bool) -> Report:
    terms = [problem.sources[row] for row in np.flatnonzero(problem.is_seed)]
    enough = len(terms) >= MIN_SEEDS_FOR_FIGURES
    return Report(
        seed_pairs=int(problem.seeds.nnz),
        calibrated=calibrated,
        top1=float(np.mean(ranks == 1)) if enough else None,
        top10=float(np.mean(ranks <= 10)) if enough else None,
        held_out_ranks={t: int(r) if r < np.inf else None for t, r in zip(terms, ranks, strict=True)},
        understated=understated,
    )
