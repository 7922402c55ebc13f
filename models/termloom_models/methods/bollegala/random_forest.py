"""Grow Breiman's random forest: bootstrap samples, √features tried at each node, Gini splits, no pruning.

These are scikit-learn's defaults. Its trees sort one feature at a time, which takes most of the time on
thousands of dense features. Here NumPy's vectorised sort takes all of a node's features in one call.
"""

import math
from collections.abc import Iterator

import numpy as np

from termloom_models.numerics.arrays import Floats, Ints, Mask
from termloom_models.numerics.forest import Tree


def grow_trees(table: Floats, labels: Mask, count: int, rng: np.random.Generator) -> Iterator[Tree]:
    """From a C-ordered float32 table, (features, examples), which is overwritten."""
    mark_labels(table, labels)
    for _ in range(count):
        sample = np.sort(rng.integers(len(labels), size=len(labels)))
        yield grow_tree(table, labels, sample, math.isqrt(len(table)), rng)


def mark_labels(table: Floats, labels: Mask) -> None:
    """Put each example's label in the last bit of its values, so that sorting them sorts the labels too."""
    table += 0  # turns -0.0 into 0.0, so that equal values have equal bits
    bits = table.view(np.int32)
    bits &= ~1
    bits |= labels


def grow_tree(table: Floats, labels: Mask, sample: Ints, tried: int, rng: np.random.Generator) -> Tree:
    """Split a sample of a marked table's examples until each leaf is pure, or its examples are alike."""
    nodes = []
    examples_at = [sample]  # grows as it is read: a node's children join its end
    for examples in examples_at:
        share = np.count_nonzero(labels[examples]) / len(examples)
        split = _choose_split(table, examples, share, tried, rng) if 0 < share < 1 else None
        if split is None:
            nodes.append((True, 0, 0, 0, 0.0, share))
            continue
        feature, threshold = split
        nodes.append((False, len(examples_at), len(examples_at) + 1, feature, threshold, share))
        goes_right = _unmarked(table[feature, examples]) > threshold
        examples_at += [examples[~goes_right], examples[goes_right]]
    return tuple(map(np.array, zip(*nodes, strict=True)))


def _choose_split(
    table: Floats, examples: Ints, share: float, tried: int, rng: np.random.Generator
) -> tuple[int, float] | None:
    """The best split among some random features; if all those are constant, among some that are not."""
    if split := _best_split(table, examples, share, rng.choice(len(table), tried, replace=False)):
        return split
    varying = np.flatnonzero(np.ptp(_unmarked(table[:, np.unique(examples)]), axis=1))
    return _best_split(table, examples, share, rng.permutation(varying)[:tried]) if len(varying) else None


def _best_split(table: Floats, examples: Ints, share: float, features: Ints) -> tuple[int, float] | None:
    """The feature and threshold that lower the Gini impurity most. `share` of the examples are positive."""
    values = table.take(features[:, None] * table.shape[1] + examples)
    values.sort(axis=1)
    bits = values.view(np.int32)
    # With k of n examples on the left, the gain is proportional to (surplus of positives)² / k(n - k).
    left = np.arange(1, len(examples), dtype=np.float32)
    gains = np.cumsum(bits[:, :-1] & 1, axis=1, dtype=np.int32).astype(np.float32)
    gains -= left * np.float32(share)
    gains *= gains
    gains /= left * left[::-1]
    bits &= ~1
    gains += np.float32(1e-12)  # a split that gains nothing still beats none
    gains *= bits[:, :-1] != bits[:, 1:]
    row, place = divmod(int(gains.argmax()), len(left))
    if gains[row, place] == 0:
        return None
    return int(features[row]), float((values[row, place] + values[row, place + 1]) / 2)


def _unmarked(values: Floats) -> Floats:
    return (values.view(np.int32) & ~1).view(np.float32)
