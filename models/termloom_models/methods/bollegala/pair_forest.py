"""A random forest over pairs, each given as a source's vector followed by a target's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from termloom_models.methods.bollegala.random_forest import grow_trees
from termloom_models.numerics.arrays import Floats, Ints, Mask, Sparse, slices
from termloom_models.numerics.forest import Trees

TREES = 150
TERMS_AT_ONCE = 32


@dataclass(frozen=True)
class PairForest:
    """Features below `source_width` describe the source, and the others the target."""

    trees: Trees
    source_width: int

    @classmethod
    def grow(
        cls, sources: Floats, targets: Floats, pairs: Ints, labels: Mask, progress: Callable[[float], None]
    ) -> Self:
        """From float32 vectors, and pairs (examples, 2) of their row numbers."""
        width = sources.shape[1]
        table = np.empty((width + targets.shape[1], len(pairs)), np.float32)
        for part, vectors, rows in (
            (table[:width], sources, pairs[:, 0]),
            (table[width:], targets, pairs[:, 1]),
        ):
            np.take(vectors.T, rows, axis=1, out=part, mode="clip")  # "clip" needs no second table
        trees = []
        for tree in grow_trees(table, labels, TREES, np.random.default_rng(0)):
            trees.append(tree)
            progress(len(trees) / TREES)
        return cls(Trees.join(trees), width)

    def score_some(self, source: Floats, targets: Floats, chosen: Ints) -> Floats:
        """The probabilities of one source with the chosen rows of `targets`: (chosen,)."""
        trees, totals = self.trees, np.zeros(len(chosen))
        places, nodes = self._at_roots(len(chosen))
        while len(nodes):
            done = trees.children[nodes, 0] == nodes
            totals += np.bincount(places[done], trees.values[nodes[done]], len(chosen))
            places, nodes = places[~done], nodes[~done]
            features = trees.features[nodes].astype(np.intp)
            values = source.take(features, mode="clip")
            of_target = np.flatnonzero(features >= self.source_width)
            values[of_target] = targets[chosen[places[of_target]], features[of_target] - self.source_width]
            nodes = trees.children.take(2 * nodes + (values > trees.thresholds[nodes]))
        return totals / len(trees.roots)

    def index(self, targets: Floats) -> Sparse:
        """For `score_all`: the vote of each leaf that a target can reach, (nodes, targets)."""
        votes = sparse.diags_array(self.trees.values.astype(np.float64) / len(self.trees.roots))
        return (votes @ self._reachable(targets, self.source_width).T).tocsr()

    def score_all(self, sources: Floats, index: Sparse) -> Floats:
        """The probabilities of all pairs, (sources, targets).

        Every node tests one side alone. So a pair ends in the one leaf of each tree that both its terms
        can reach, and a sparse product stands in for walking every pair down every tree.
        """
        scores: Floats = (self._reachable(sources, 0) @ index).toarray()
        return scores

    def _reachable(self, vectors: Floats, first_feature: int) -> Sparse:
        blocks = [self._walk(vectors[block], first_feature) for block in slices(len(vectors), TERMS_AT_ONCE)]
        return sparse.vstack(blocks, format="csr")

    def _walk(self, vectors: Floats, first_feature: int) -> Sparse:
        """The voting leaves that terms reach, going both ways at the other side's tests: (terms, nodes)."""
        trees, arrivals = self.trees, []
        terms, nodes = self._at_roots(len(vectors))
        while len(nodes):
            votes = trees.values[nodes] > 0
            arrivals.append((terms[votes], nodes[votes]))
            goes_on = trees.children[nodes, 0] != nodes
            terms, nodes = terms[goes_on], nodes[goes_on]
            columns = trees.features[nodes].astype(np.intp) - first_feature
            is_other = (columns < 0) | (columns >= vectors.shape[1])
            is_above = vectors.take(terms * vectors.shape[1] + columns, mode="clip") > trees.thresholds[nodes]
            left, right = np.flatnonzero(is_other | ~is_above), np.flatnonzero(is_other | is_above)
            terms = np.concatenate([terms[left], terms[right]])
            nodes = trees.children.take(np.concatenate([2 * nodes[left], 2 * nodes[right] + 1]))
        terms, leaves = (np.concatenate(part, dtype=np.int32) for part in zip(*arrivals, strict=True))
        return sparse.csr_array(
            (np.ones(len(terms), bool), (terms, leaves)), (len(vectors), len(trees.values))
        )

    def _at_roots(self, count: int) -> tuple[Ints, Ints]:
        """Each of `count` walkers at each root: their numbers and their nodes, (trees × count,)."""
        return np.tile(np.arange(count), len(self.trees.roots)), np.repeat(self.trees.roots, count)
