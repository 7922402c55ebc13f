"""From a shortlist to probabilities: the blend and the competition pick finalists, and the forest judges."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from termloom_models.methods.default.answer_share import reweighed
from termloom_models.methods.default.blend import Blend
from termloom_models.methods.default.competition import Rivalry, shares, sum_of_others
from termloom_models.methods.default.shortlist import Shortlists
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, best_columns, nest, unnest
from termloom_models.numerics.forest import Forest, grow_forests
from termloom_models.numerics.minimising import minimise
from termloom_models.task import NO_ANSWER_SHARE

FINALISTS = 6
FOREST_FOLDS = 3
# The fold of examples that every forest learns from.
NO_FOLD = -1
# Below these odds the forest has nothing to add to the blend.
HOPELESS = 3e-3
# How the opinions of the random trees, the boosted trees and the blend are mixed, then an intercept.
PRIOR_MIX = np.array([0.35, 0.35, 0.3, 0.0])
MIX_STRENGTH = 10.0
# When a seed's answer is hidden, a candidate that is then this likely is always among the examples.
TEMPTING = 0.03
# A forest that learnt from guesses trusts only what resembles them, and the blend trusts too much.
BLEND_SHARE_WITH_GUESSES = 0.4


@dataclass(frozen=True)
class Finalists:
    """The candidates that the forest sees.

    Attributes:
        probabilities: The estimate for the whole shortlist before the forest, (terms, width).
        terms, places: Where each finalist stands in the shortlist, (finalists,).
        rows: Their features, (finalists, features). The first is their log odds so far.
    """

    probabilities: Floats
    terms: Ints
    places: Ints
    rows: Floats


def odds_of(blend: Blend, shortlist: Shortlists) -> Floats:
    """The odds before competition: (terms, width)."""
    odds: Floats = np.exp(blend.affinity(shortlist) + blend.taken_penalty * shortlist.taken) * shortlist.valid
    return odds


def choose_finalists(blend: Blend, shortlist: Shortlists, rivalry: Rivalry) -> Finalists:
    affinity, alone = blend.affinity(shortlist), odds_of(blend, shortlist)
    odds = alone / (1 + rivalry.claims)
    probabilities = shares(odds)
    order = best_columns(odds, FINALISTS)
    kept = (np.take_along_axis(probabilities, order, 1) > HOPELESS) | (np.arange(order.shape[1]) < 2)
    terms, ranks = np.nonzero(kept & np.take_along_axis(shortlist.valid, order, 1))
    places = order[terms, ranks]

    def log(values: Floats) -> Floats:
        return np.log(np.add(values, 1e-9))

    standing = [
        log(odds / (1 + sum_of_others(odds))),
        log(alone / (1 + sum_of_others(alone))),
        log(odds),
        log(odds) - log(sum_of_others(odds)),
        log(sum_of_others(odds)),
        affinity,
        affinity - log(sum_of_others(np.exp(affinity) * shortlist.valid)),
        np.log1p(rivalry.claims),
        affinity - rivalry.best_open,
        affinity - rivalry.best_any,
        rivalry.best_any,
        shortlist.taken,
    ]
    features = shortlist.features[terms, places].astype(np.float32)
    strongest_other = order[terms, np.minimum(ranks == 0, order.shape[1] - 1)]
    margins = features - shortlist.features[terms, strongest_other]
    columns = [*(values[terms, places] for values in standing), ranks, features, margins]
    return Finalists(probabilities, terms, places, np.column_stack([c.astype(np.float32) for c in columns]))


@dataclass(frozen=True)
class Reranker:
    """Attributes:
    forest: None if there were too few seeds to grow one.
    mix: Weights as in `PRIOR_MIX`, which also calibrate.
    odds_factor: How much likelier an answer is in the project than it was in training.
    blend_share: The weight of the blend's own probabilities, which are averaged with the forest's.
    """

    blend: Blend
    forest: Forest | None
    mix: Floats
    odds_factor: float = 1.0
    blend_share: float = 0.0

    def probabilities(self, shortlist: Shortlists, rivalry: Rivalry) -> Floats:
        """That each candidate is right: (terms, width)."""
        return self.adjusted(self.as_trained(shortlist, rivalry), shortlist, rivalry)

    def as_trained(self, shortlist: Shortlists, rivalry: Rivalry) -> Floats:
        """The same, if as many terms had an answer as in training."""
        finalists = choose_finalists(self.blend, shortlist, rivalry)
        if self.forest is None:
            return finalists.probabilities
        return _merge(
            finalists, special.expit((_opinions(self.forest, finalists.rows) * self.mix).sum(axis=1))
        )

    def adjusted(self, as_trained: Floats, shortlist: Shortlists, rivalry: Rivalry) -> Floats:
        """From the one to the other."""
        probabilities = reweighed(as_trained, self.odds_factor)
        if self.blend_share:
            of_blend = shares(odds_of(self.blend, shortlist) / (1 + rivalry.claims))
            probabilities += self.blend_share * (of_blend - probabilities)
        return probabilities

    def state(self) -> Arrays:
        forest = nest("forest", self.forest.state()) if self.forest else {}
        adjustments = np.array([self.odds_factor, self.blend_share])
        return {"blend": self.blend.weights, "mix": self.mix, "adjustments": adjustments, **forest}

    @classmethod
    def restore(cls, state: Arrays) -> "Reranker":
        forest = Forest.restore(trees) if (trees := unnest("forest", state)) else None
        return cls(Blend(state["blend"]), forest, state["mix"], *map(float, state.get("adjustments", ())))


@dataclass(frozen=True)
class Examples:
    """Finalists with their truth. Every array is (examples, ...)."""

    rows: Floats
    labels: Mask
    weights: Floats
    folds: Ints

    def __getitem__(self, index: Mask) -> "Examples":
        return Examples(self.rows[index], self.labels[index], self.weights[index], self.folds[index])

    @classmethod
    def join(cls, *parts: "Examples") -> "Examples":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def examples_of(finalists: Finalists, right: Mask, weights: Floats, folds: Ints) -> Examples:
    """Label finalists by `right` and `weights` (terms, width), and by each term's fold."""
    cells = finalists.terms, finalists.places
    return Examples(finalists.rows, right[cells], weights[cells], folds[finalists.terms])


def train_reranker(
    blend: Blend,
    shortlist: Shortlists,
    rivalry: Rivalry,
    right: Mask,
    hashes: Ints,
    rejections: Examples,
    from_guesses: bool,
) -> tuple[Reranker, Floats]:
    """Grow and calibrate the forest on the seeds' held-out candidates.

    Returns:
        The reranker, and the seeds' probabilities (terms, width) from forests that did not see them.
    """
    folds = hashes % FOREST_FOLDS
    shown = choose_finalists(blend, shortlist, rivalry)
    examples = Examples.join(
        examples_of(shown, right, np.ones(right.shape), folds),
        _without_answers(blend, shortlist, rivalry, right, hashes),
        rejections,
    )
    all_but_one_fold = [examples.folds != fold for fold in range(FOREST_FOLDS)]
    if any(len(np.unique(examples.labels[subset])) < 2 for subset in all_but_one_fold):
        return Reranker(blend, None, PRIOR_MIX), shown.probabilities

    # The features before those of the views and their margins tell how the candidate stands.
    standing = examples.rows.shape[1] - 2 * shortlist.features.shape[2]
    fold_forests = grow_forests(examples.rows, examples.labels, all_but_one_fold, standing)
    forest = Forest.mean_of(fold_forests)
    opinions = np.empty((len(examples.rows), len(PRIOR_MIX)))
    for seen, fold_forest in zip(all_but_one_fold, fold_forests, strict=True):
        opinions[~seen] = _opinions(fold_forest, examples.rows[~seen])
    # Rejections are picked for being wrong, so calibrating on them would lower every score.
    fair = slice(len(examples.rows) - len(rejections.rows))
    if from_guesses:
        # Guesses are picked for looking right, so calibrating on them would only confirm them.
        reranker = Reranker(blend, forest, PRIOR_MIX, blend_share=BLEND_SHARE_WITH_GUESSES)
    else:
        reranker = Reranker(
            blend, forest, _calibrate(opinions[fair], examples.labels[fair], examples.weights[fair])
        )
    return reranker, _merge(shown, special.expit(opinions[: len(shown.rows)] @ reranker.mix))


def _without_answers(
    blend: Blend, shortlist: Shortlists, rivalry: Rivalry, right: Mask, hashes: Ints
) -> Examples:
    """The seeds again with their answers hidden, to stand for the terms that have none.

    Tempting candidates are rare and teach the most, so all are kept. Of the others a sample is enough.
    """
    no_answer_odds = NO_ANSWER_SHARE / (1 - NO_ANSWER_SHARE)
    hidden = choose_finalists(blend, replace(shortlist, valid=shortlist.valid & ~right), rivalry)
    sampled = hashes // FOREST_FOLDS % 1000 < 1000 * no_answer_odds
    weights = np.where(hidden.probabilities > TEMPTING, no_answer_odds, sampled[:, None])
    examples = examples_of(hidden, right, weights, hashes % FOREST_FOLDS)
    return examples[examples.weights > 0]


def _opinions(forest: Forest, rows: Floats) -> Floats:
    return np.column_stack([forest.log_odds(rows), np.clip(rows[:, 0], -8, 8), np.ones(len(rows))])


def _calibrate(opinions: Floats, labels: Mask, weights: Floats) -> Floats:
    """Logistic regression, drawn towards `PRIOR_MIX`."""

    def loss(mix: Floats) -> tuple[float, Floats]:
        log_odds, shift = opinions @ mix, mix - PRIOR_MIX
        value = weights @ (np.logaddexp(0, log_odds) - labels * log_odds) + MIX_STRENGTH * (shift @ shift) / 2
        return value, (weights * (special.expit(log_odds) - labels)) @ opinions + MIX_STRENGTH * shift

    bounds = [(0, None)] * (len(PRIOR_MIX) - 1) + [(None, None)]
    return minimise(loss, PRIOR_MIX, bounds=bounds)


def _merge(finalists: Finalists, judged: Floats) -> Floats:
    """The finalists' new probabilities among the old ones of the rest, which stay below them."""
    ceilings = np.ones(len(finalists.probabilities))
    np.minimum.at(ceilings, finalists.terms, judged)
    rest = finalists.probabilities.copy()
    rest[finalists.terms, finalists.places] = 0
    merged: Floats = rest * np.minimum(1, 0.9 * ceilings / (rest.max(axis=1) + 1e-30))[:, None]
    merged[finalists.terms, finalists.places] = judged
    return merged
