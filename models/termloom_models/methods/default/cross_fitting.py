"""Cross-fitting: every source term is shortlisted by views that did not learn from its own pair.

Seeds and open terms thus look alike to the forest, and a guess cannot confirm itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from threading import Lock

import numpy as np

from termloom_models.methods.default.problem import Problem
from termloom_models.methods.default.shortlist import Shortlists
from termloom_models.methods.default.view_set import ViewSet, first_cut_of
from termloom_models.numerics.arrays import Floats, Ints, Mask, even_sample, slices
from termloom_models.numerics.matrices import lookup
from termloom_models.numerics.parallel import spread

FOLDS = 5
# Even weak guesses help, each counted by its probability: the right ones agree, and the wrong ones scatter.
MIN_GUESS = 0.08
MIN_SEEDS_FOR_NARROWING = 500
TERMS_FOR_NARROWING = 1000
WIDTH_FOR_NARROWING = 3
TERMS_AT_ONCE = 512

# From a weight for each pair, to the views that have learnt from them.
Learner = Callable[[Floats], ViewSet]


@dataclass(frozen=True)
class WeightedPairs:
    """What the views learn from: the seeds at weight 1, and guesses at their probability."""

    sources: Ints
    targets: Ints
    weights: Floats

    @classmethod
    def seeds_of(cls, problem: Problem) -> "WeightedPairs":
        sources, targets = problem.seeds.nonzero()
        return cls(sources, targets, np.ones(len(sources), np.float32))

    @classmethod
    def guesses(cls, rows: Ints, targets: Ints, probabilities: Floats) -> "WeightedPairs":
        """The likely ones among the candidates (rows, width) of some open sources."""
        likely = probabilities > MIN_GUESS
        return cls(rows[np.nonzero(likely)[0]], targets[likely], probabilities[likely].astype(np.float32))

    def __getitem__(self, index: Mask | slice) -> "WeightedPairs":
        return WeightedPairs(self.sources[index], self.targets[index], self.weights[index])

    def __add__(self, other: "WeightedPairs") -> "WeightedPairs":
        return WeightedPairs(*map(np.append, vars(self).values(), vars(other).values()))


def final_learner(problem: Problem, learn: Learner, pairs: WeightedPairs) -> Learner:
    """Its views know how to narrow the wide first cut, which is fitted on one fold of the answers.

    It keeps the views of all pairs and those without that fold, since both are needed twice.
    """
    folds = _folds(problem, pairs)
    rows = np.flatnonzero(problem.has_answer & (folds == 0))
    if len(rows) * FOLDS < MIN_SEEDS_FOR_NARROWING:
        return _remembering(learn, pairs.weights)
    rows = rows[even_sample(len(rows), TERMS_FOR_NARROWING)]
    without_fold = pairs.weights * (folds[pairs.sources] != 0)
    learn = _remembering(learn, pairs.weights, without_fold)
    views = learn(without_fold)

    def first_cut(block: slice) -> Shortlists:
        terms = [problem.sources[row] for row in rows[block]]
        return views.first_cut(terms, problem.offered_to(rows[block]), WIDTH_FOR_NARROWING)

    wide = Shortlists.join(list(spread(first_cut, slices(len(rows), TERMS_AT_ONCE))))
    right = lookup(problem.answers, rows, wide.targets) & wide.valid
    narrowing = views.quick.prior_blend(wide).fitted(wide, right).feature_weights
    return lambda weights: replace(learn(weights), narrowing=narrowing)


def _remembering(learn: Learner, *kept: Floats) -> Learner:
    known = dict(zip((weights.tobytes() for weights in kept), spread(learn, kept), strict=True))
    return lambda weights: known.get(weights.tobytes()) or learn(weights)


def cross_fit(
    problem: Problem, learn: Learner, pairs: WeightedPairs, progress: Callable[[float], None]
) -> Shortlists:
    """Shortlist every source by the views that `learn` makes without the pairs of its fold."""
    folds = _folds(problem, pairs)
    if (folds == FOLDS).any():
        learn = _remembering(learn, pairs.weights)
    # A block of terms whose first cuts are equally wide is compared in one go.
    order = np.array(sorted(range(len(folds)), key=lambda row: first_cut_of(problem.sources[row])))
    # Filled in place, since joining the folds' parts would hold every feature twice.
    whole: list[np.ndarray] = []
    allocating = Lock()

    def shortlist(job: tuple[int, Ints]) -> int:
        fold, members = job
        views = learn(pairs.weights * (folds[pairs.sources] != fold))
        for block in slices(len(members), TERMS_AT_ONCE):
            rows = members[block]
            part = views.shortlist([problem.sources[row] for row in rows], problem.offered_to(rows))
            with allocating:
                if not whole:
                    whole.extend(np.empty((len(folds), *a.shape[1:]), a.dtype) for a in vars(part).values())
            for array, values in zip(whole, vars(part).values(), strict=True):
                array[rows] = values
        return len(members)

    jobs = [(fold, order[folds[order] == fold]) for fold in np.unique(folds[folds < FOLDS]).tolist()]
    # The extra fold is often most of the work, and is shared out so that no core is left with it.
    extra = order[folds[order] == FOLDS]
    jobs += [(FOLDS, extra[block]) for block in slices(len(extra), TERMS_AT_ONCE)]
    for done in accumulate(spread(shortlist, jobs)):
        progress(done / len(folds))
    return Shortlists(*whole)


def _folds(problem: Problem, pairs: WeightedPairs) -> Ints:
    """Each source's fold. Open terms need none until there are guesses, and share an extra one."""
    has_guesses = not problem.is_seed[pairs.sources].all()
    open_folds = problem.hashes[problem.concepts] % FOLDS if has_guesses else FOLDS
    return np.where(problem.is_seed, problem.hashes % FOLDS, open_folds)
