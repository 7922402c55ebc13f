"""Training of the default method.

Every source term is shortlisted by views that did not learn from its own pair. Seeds and open terms
thus look alike to the forest, and a guess cannot confirm itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from termloom_models.arrays import Floats, Ints, Mask
from termloom_models.blend import Blend
from termloom_models.competition import Rivalry, compete, shares
from termloom_models.errors import TrainingError
from termloom_models.evidence import Evidence, Shortlist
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
from termloom_models.views.base import View

MAX_TERMS = 150_000
MAX_SEEDS = 100_000
SEED_FOLDS = 5
GUESS_FOLDS = 4
# Even weak guesses help, each counted by its probability: the right ones agree, and the wrong ones scatter.
MIN_GUESS = 0.08
MAX_SEEDS_FOR_GUESSING = 1500
MIN_SEEDS_FOR_FOREST = 50
MIN_SEEDS_FOR_FIGURES = 10
TERMS_AT_ONCE = 2048
QUICK_VIEWS = ("spelling", "pieces")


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
    seed_sources, seed_targets = problem.seeds.nonzero()
    pairs = seeds = _Pairs(seed_sources, seed_targets, np.ones(problem.seeds.nnz, np.float32))

    rounds = _guessing_rounds(problem)
    quick = evidence.only(*QUICK_VIEWS, *optional_views)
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
    learn = evidence.study(pairs.sources, pairs.targets)
    shortlist = _cross_fit(problem, learn, pairs, lambda done: progress(0.4 + 0.4 * done, label))
    evidence = learn(pairs.weights)
    del learn
    final = _play(problem, evidence, shortlist)

    progress(0.82, "Growing the forest")
    reranker, held_out = _rerank_seeds(problem, final)
    progress(0.95, "Ranking")
    allowed = replace(shortlist, valid=shortlist.valid & ~final.rejected)
    blocks = [slice(start, start + TERMS_AT_ONCE) for start in range(0, len(problem.sources), TERMS_AT_ONCE)]
    probabilities = np.vstack(
        list(spread(lambda b: reranker.probabilities(allowed[b], final.rivalry[b]), blocks))
    )
    candidates = np.where(allowed.valid & (shortlist.targets < problem.lexicon_size), shortlist.targets, -1)
    if ranks is None:
        ranks = _answer_ranks(held_out, final.right[problem.is_seed])
    report = _report(problem, ranks, calibrated=reranker.forest is not None)
    progress(1.0, "Done")
    return Trained(evidence, reranker, final.standings, candidates, probabilities, report)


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
    return 6 if seeds < MAX_SEEDS_FOR_GUESSING / 3 else 2


def _cross_fit(
    problem: Problem, learn: Callable[[Floats], Evidence], pairs: _Pairs, progress: Callable[[float], None]
) -> Shortlist:
    """Shortlist every source by the views that `learn` makes without the pairs of its fold."""
    hashes = problem.hashes[problem.concepts]
    has_guesses = not problem.is_seed[pairs.sources].all()
    open_folds = SEED_FOLDS + hashes % (GUESS_FOLDS if has_guesses else 1)
    folds = np.where(problem.is_seed, problem.hashes % SEED_FOLDS, open_folds)

    def shortlist_fold(fold: int) -> list[tuple[Ints, Shortlist]]:
        views = learn(pairs.weights * (folds[pairs.sources] != fold))
        members = np.flatnonzero(folds == fold)
        return [
            (
                rows,
                views.shortlist(
                    [problem.sources[row] for row in rows],
                    problem.is_taken,
                    problem.lexicon_size,
                    problem.sole_owned[rows],
                ),
            )
            for rows in np.array_split(members, -(-len(members) // TERMS_AT_ONCE))
        ]

    whole: list[np.ndarray] = []
    done = 0
    for parts in spread(shortlist_fold, np.unique(folds)[::-1].tolist()):
        while parts:
            rows, part = parts.pop()
            whole = whole or [np.empty((len(folds), *a.shape[1:]), a.dtype) for a in vars(part).values()]
            for array, values in zip(whole, vars(part).values(), strict=True):
                array[rows] = values
            done += len(rows)
        progress(done / len(folds))
    return Shortlist(*whole)


def _play(problem: Problem, evidence: Evidence, shortlist: Shortlist) -> _Round:
    everyone = np.arange(len(problem.sources))
    right = lookup(problem.seeds, everyone, shortlist.targets) & shortlist.valid
    rejected = lookup(problem.rejected, everyone, shortlist.targets) & shortlist.valid
    prior = Blend.prior(np.array(list(evidence.prior_weights.values()), np.float32), shortlist)
    blend = prior.fitted(shortlist[problem.is_seed], right[problem.is_seed], problem.no_answer_share)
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


def _rerank_seeds(problem: Problem, final: _Round) -> tuple[Reranker, Floats]:
    """The reranker, and the seeds' held-out probabilities."""
    seeds = problem.is_seed
    shortlist, rivalry = final.shortlist[seeds], final.rivalry[seeds]
    if seeds.sum() < MIN_SEEDS_FOR_FOREST:
        reranker = Reranker(final.blend, None, PRIOR_MIX)
        return reranker, reranker.probabilities(shortlist, rivalry)

    # A seed's rejected candidates are among its wrong ones already.
    refusers = final.rejected.any(axis=1) & ~seeds
    finalists = choose_finalists(final.blend, final.shortlist[refusers], final.rivalry[refusers])
    rejected = final.rejected[refusers]
    judged = examples_of(finalists, np.zeros_like(rejected), rejected * 1.0, np.full(len(rejected), -1))
    rejections = Examples(*(array[judged.weights > 0] for array in vars(judged).values()))
    return train_reranker(
        final.blend,
        shortlist,
        rivalry,
        final.right[seeds],
        problem.hashes[seeds],
        problem.no_answer_share,
        rejections,
    )


def _answer_ranks(probabilities: Floats, right: Mask) -> Floats:
    """For each term, the rank of its best answer from 1; infinite if none was shortlisted."""
    in_order = np.take_along_axis(right, np.argsort(-probabilities, axis=1, kind="stable"), axis=1)
    return np.where(in_order.any(axis=1), in_order.argmax(axis=1) + 1, np.inf)


def _report(problem: Problem, ranks: Floats, *, calibrated: bool) -> Report:
    terms = [problem.sources[row] for row in np.flatnonzero(problem.is_seed)]
    enough = len(terms) >= MIN_SEEDS_FOR_FIGURES
    return Report(
        seed_pairs=int(problem.seeds.nnz),
        calibrated=calibrated,
        top1=float(np.mean(ranks == 1)) if enough else None,
        top10=float(np.mean(ranks <= 10)) if enough else None,
        held_out_ranks={t: int(r) if r < np.inf else None for t, r in zip(terms, ranks, strict=True)},
    )
