"""A rough ranking in seconds, from the default method's quickest views. It has no forest, and no folds."""

from collections.abc import Sequence

import numpy as np

from termloom_models.contradictions import ContradictionFinder
from termloom_models.methods.default.competition import compete, shares
from termloom_models.methods.default.contradicted import demote_contradicted
from termloom_models.methods.default.problem import Problem
from termloom_models.methods.default.reranking import odds_of
from termloom_models.methods.default.shortlist import Availability, Shortlists
from termloom_models.methods.default.view_set import ViewSet
from termloom_models.model import Candidate
from termloom_models.numerics.arrays import even_sample, slices
from termloom_models.numerics.matrices import lookup
from termloom_models.numerics.parallel import spread
from termloom_models.task import Task

MOST_SEEDS = 3000
TERMS_AT_ONCE = 256


def rank_quickly(task: Task, terms: Sequence[str], top: int) -> list[list[Candidate]]:
    """For terms without a pair, the best targets that are still free. The scores only put them in order."""
    task = task.tidied()
    taken = {target for _, target in [*task.seeds, *task.taken]}
    free = [target for target in task.targets if target not in taken]
    if not free or not terms:
        return [[] for _ in terms]
    seeds = [task.seeds[row] for row in even_sample(len(task.seeds), MOST_SEEDS).tolist()]
    problem = Problem(Task(task.languages, terms, free, seeds, task.rejected))
    sources, targets = problem.seeds.nonzero()
    views = ViewSet.of_lexicons(problem.sources, problem.targets, "spelling", "pieces", "stems")
    views = views.study(sources, targets)(np.ones(len(sources), np.float32))

    offered = Availability.to_new_terms(problem.is_taken, problem.lexicon_size, len(terms))
    blocks = slices(len(terms), TERMS_AT_ONCE)
    found = Shortlists.join(list(spread(lambda block: views.shortlist(terms[block], offered[block]), blocks)))
    rows = problem.source_numbers(terms)
    valid = found.valid & ~lookup(problem.rejected, rows, found.targets)
    blend = views.prior_blend(found)
    odds, affinity = odds_of(blend, found) * valid, np.where(valid, blend.affinity(found), -np.inf)
    rivalry, _ = compete(found.targets, affinity, odds, rows, problem.is_open[rows], len(problem.targets))
    scores = shares(odds / (1 + rivalry.claims))
    scores = demote_contradicted(
        ContradictionFinder(task.languages), list(terms), problem.targets, found.targets, scores
    )
    return [
        [
            Candidate(problem.targets[its_targets[place]], float(its_scores[place]))
            for place in np.argsort(-its_scores, kind="stable")
            if is_valid[place]
        ][:top]
        for its_targets, its_scores, is_valid in zip(found.targets, scores, valid, strict=True)
    ]
