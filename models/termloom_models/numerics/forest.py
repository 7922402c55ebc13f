"""The forest: extremely randomised trees beside boosted ones, grown by scikit-learn and kept as arrays."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import product
from threading import Lock
from typing import Any

import numpy as np

from termloom_models.errors import TrainingError
from termloom_models.numerics.arrays import (
    Arrays,
    Floats,
    Ints,
    Mask,
    even_sample,
    nest,
    slices,
    starts_of,
    unnest,
)
from termloom_models.numerics.parallel import spread

RANDOM_TREES = 24
BOOSTED_TREES = 80
ROWS_AT_ONCE = 1024
CHECKED_ROWS = 256

# One tree's arrays, each (nodes,): is a leaf, left child, right child, feature, threshold and value.
Tree = tuple[Any, ...]

_holding_warnings = Lock()


@dataclass(frozen=True)
class Trees:
    """The nodes of several trees. A leaf is its own child.

    Attributes:
        roots: (trees,).
        children: Left and right, (nodes, 2). A row goes right if its feature exceeds the threshold.
        features, thresholds, values: (nodes,).
    """

    roots: Ints
    children: Ints
    features: Ints
    thresholds: Floats
    values: Floats

    @classmethod
    def join(cls, trees: list[Tree]) -> "Trees":
        sizes = np.array([len(tree[0]) for tree in trees])
        is_leaf, left, right, features, thresholds, values = map(np.concatenate, zip(*trees, strict=True))
        children = np.stack([left, right], axis=1) + np.repeat(starts_of(sizes), sizes)[:, None]
        children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
        # Rounding down keeps every comparison with a float32 feature as it was.
        rounded = thresholds.astype(np.float32)
        rounded = np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
        return cls(
            starts_of(sizes),
            children.astype(np.int32),
            np.where(is_leaf, 0, features).astype(np.int16),
            rounded,
            np.where(is_leaf, values, 0).astype(np.float32),
        )

    @classmethod
    def together(cls, parts: Sequence["Trees"], weight: float = 1) -> "Trees":
        """All their trees, with each value multiplied by the weight."""
        starts = starts_of(np.array([len(part.values) for part in parts])).tolist()
        return cls(
            np.concatenate([part.roots + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.children + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.thresholds for part in parts]),
            np.concatenate([part.values * np.float32(weight) for part in parts]),
        )

    def total(self, rows: Floats) -> Floats:
        """The sum of the leaves that each row reaches: (rows, features) to (rows,)."""
        totals = np.empty(len(rows))
        children = self.children.ravel().astype(np.intp)
        for part in slices(len(rows), ROWS_AT_ONCE):
            block = rows[part]
            cells, offsets = block.ravel(), np.arange(len(block))[:, None] * block.shape[1]
            nodes = np.tile(self.roots, (len(block), 1))
            while True:
                goes_right = cells.take(offsets + self.features.take(nodes)) > self.thresholds.take(nodes)
                nodes, previous = children.take(2 * nodes + goes_right), nodes
                if np.array_equal(nodes, previous):
                    break
            totals[part] = self.values.take(nodes).sum(axis=1, dtype=np.float64)
        return totals


@dataclass(frozen=True)
class Forest:
    random: Trees
    boosted: Trees

    @classmethod
    def mean_of(cls, forests: Sequence["Forest"]) -> "Forest":
        boosted = Trees.together([forest.boosted for forest in forests], 1 / len(forests))
        return cls(Trees.together([forest.random for forest in forests]), boosted)

    def log_odds(self, rows: Floats) -> Floats:
        """The opinions of the random and of the boosted trees: (rows, 2)."""
        votes = np.clip(self.random.total(rows) / len(self.random.roots), 1e-3, 1 - 1e-3)
        return np.stack([np.log(votes / (1 - votes)), self.boosted.total(rows)], axis=1)

    def state(self) -> Arrays:
        return nest("random", vars(self.random)) | nest("boosted", vars(self.boosted))

    @classmethod
    def restore(cls, state: Arrays) -> "Forest":
        return cls(Trees(**unnest("random", state)), Trees(**unnest("boosted", state)))


def grow_forests(rows: Floats, labels: Mask, subsets: Sequence[Mask], shared: int) -> list[Forest]:
    """A forest on each subset of the float32 examples, side by side. Both labels must occur in each.

    Boosting costs time for every feature. So the forests deal them out, all but the first `shared`.

    For every tree, scikit-learn empties the process's warning filters and fills them again. Another thread
    can then find them empty, which it reports as a misuse of `delayed`, and can even leave them so.
    The threads therefore get a copy of the filters, and only their other warnings are passed on.
    """
    false_alarm = "`sklearn.utils.parallel.delayed`"
    columns = np.arange(rows.shape[1])

    def grow(job: tuple[bool, int]) -> Trees:
        is_boosted, number = job
        examples = rows[subsets[number]], labels[subsets[number]]
        own = columns[(columns < shared) | (columns % len(subsets) == number)]
        return _grow_boosted(*examples, own, number) if is_boosted else _grow_random(*examples, number)

    with _holding_warnings, warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("ignore", false_alarm)
        trees = list(spread(grow, product((False, True), range(len(subsets)))))
    for each in caught:
        if not str(each.message).startswith(false_alarm):
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
    return list(map(Forest, trees[: len(subsets)], trees[len(subsets) :]))


def _grow_random(rows: Floats, labels: Mask, seed: int) -> Trees:
    # Imported here, since a stored model can rank without scikit-learn and its slow import.
    from sklearn.ensemble import ExtraTreesClassifier

    random = ExtraTreesClassifier(
        RANDOM_TREES, max_depth=14, min_samples_leaf=5, max_features=0.05, random_state=seed
    )
    return random_trees(random.fit(np.asfortranarray(rows), labels))


def _grow_boosted(rows: Floats, labels: Mask, columns: Ints, seed: int) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier

    boosted = HistGradientBoostingClassifier(
        max_iter=BOOSTED_TREES,
        learning_rate=0.09,
        max_depth=6,
        max_leaf_nodes=20,
        max_features=0.4,
        max_bins=63,
        l2_regularization=5,
        early_stopping=False,
        random_state=seed,
    )
    narrow = rows[:, columns]
    trees = boosted_trees(boosted.fit(narrow, labels), narrow[even_sample(len(rows), CHECKED_ROWS)])
    return replace(trees, features=columns[trees.features].astype(np.int16))


def random_trees(classifier: Any) -> Trees:
    """The trees of an ExtraTreesClassifier. Their mean is its probability."""
    return Trees.join(
        [
            (
                tree.children_left < 0,
                tree.children_left,
                tree.children_right,
                tree.feature,
                tree.threshold,
                tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1),
            )
            for tree in (estimator.tree_ for estimator in classifier.estimators_)
        ]
    )


def boosted_trees(classifier: Any, rows: Floats) -> Trees:
    """The trees of a HistGradientBoostingClassifier. Their sum is its decision function.

    scikit-learn has no public access to them, so the copy has to give the same answers on these rows.
    """
    refusal = TrainingError(
        f"Termloom cannot read the trees of scikit-learn {version('scikit-learn')}. "
        "Install the version that Termloom's requirements name, or a newer Termloom."
    )
    try:
        trees = _copy_private_trees(classifier)
        agrees = np.allclose(trees.total(rows), classifier.decision_function(rows), atol=1e-3)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise refusal from error
    if not agrees:
        raise refusal
    return trees


def _copy_private_trees(classifier: Any) -> Trees:
    baseline = classifier._baseline_prediction.item() / len(classifier._predictors)
    return Trees.join(
        [
            (
                nodes["is_leaf"].astype(bool),
                nodes["left"],
                nodes["right"],
                nodes["feature_idx"],
                nodes["num_threshold"],
                nodes["value"] + baseline,
            )
            for nodes in (predictor.nodes for (predictor,) in classifier._predictors)
        ]
    )
