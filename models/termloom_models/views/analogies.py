"""Analogies: if a term is a near twin of a seed's source, its answer is a near twin of that seed's target."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import ClassVar, Self

import numpy as np

from termloom_models.numerics.arrays import Arrays, Floats, Ints, Sparse, best_columns, slices
from termloom_models.numerics.index import SEARCH_BLOCK, Index
from termloom_models.numerics.matrices import inner_products, unit_rows
from termloom_models.text.vocabulary import Vocabulary
from termloom_models.views.base import Growth, View

TWINS = 8
TERMS_AT_ONCE = 32

_AGREEMENT = ("best_analogy", "echo", "mismatch", "nearest_mismatch", "nearest")


class AnalogyView(View):
    """Remembers the pairs. A term's twins are the pairs whose side in its language is most like it."""

    features: ClassVar = {f"{side}_{name}": 0.0 for side in ("source", "target") for name in _AGREEMENT}
    is_quick = False

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._sources = unit_rows(vocabulary.sources.binary, vocabulary.source_idf)
        self._targets = unit_rows(vocabulary.targets.binary, vocabulary.target_idf)
        self._state: Arrays = {}
        self._seed_sources = Index(self._sources[:0])

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        # Found once for all folds, with enough to spare for those that a fold holds out.
        twins, likeness = Index(self._targets[targets]).nearest(self._targets, 2 * TWINS)

        def learn(weights: Floats) -> View:
            kept = weights > 0
            if not kept.any():
                return self
            order = np.argsort(~kept[twins], axis=1, kind="stable")[:, :TWINS]
            chosen = np.take_along_axis(twins, order, 1)
            state: Arrays = {
                "sources": sources[kept],
                "targets": targets[kept],
                "twins": ((np.cumsum(kept) - 1)[chosen] * kept[chosen]).astype(np.int32),
                "likeness": (np.take_along_axis(likeness, order, 1) * kept[chosen]).astype(np.float16),
            }
            return self.restored(state)

        return learn

    def extended(self, state: Arrays, growth: Growth) -> View:
        """A target's twins are the best of those that it had and of the new pairs."""
        if not state or state["twins"].shape[1] < TWINS:
            return super().extended(state, growth)
        sources = np.append(growth.source_rows[state["sources"]], growth.sources[growth.is_new])
        targets = np.append(growth.target_rows[state["targets"]], growth.targets[growth.is_new])
        count, stays = self._targets.shape[0], growth.target_rows >= 0
        twins, likeness = np.zeros((count, TWINS), np.int64), np.zeros((count, TWINS), np.float32)
        rows = growth.target_rows[stays]
        twins[rows], likeness[rows] = state["twins"][stays], state["likeness"][stays]
        new = np.arange(len(state["targets"]), len(targets))
        for block in slices(len(new), SEARCH_BLOCK):
            products = inner_products(self._targets[targets[new[block]]], self._targets).T
            closer = np.flatnonzero(products.max(axis=1) > likeness.min(axis=1))
            rivals = np.hstack([twins[closer], np.tile(new[block], (len(closer), 1))])
            of_rivals = np.hstack([likeness[closer], products[closer]])
            best = best_columns(of_rivals, TWINS)
            twins[closer], likeness[closer] = (
                np.take_along_axis(each, best, 1) for each in (rivals, of_rivals)
            )
        if len(fresh := np.setdiff1d(np.arange(count), rows)):
            twins[fresh], likeness[fresh] = Index(self._targets[targets]).nearest(self._targets[fresh], TWINS)
        found: Arrays = {"twins": twins.astype(np.int32), "likeness": likeness.astype(np.float16)}
        return self.restored({"sources": sources, "targets": targets, **found})

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        if not self._state:
            return np.zeros((*candidates.shape, len(self.features)), np.float32)
        vectors = unit_rows(self._vocabulary.split(terms).binary, self._vocabulary.source_idf)
        blocks = slices(len(terms), TERMS_AT_ONCE)
        return np.vstack([self._compare_block(vectors[block], candidates[block]) for block in blocks])

    def state(self) -> Arrays:
        return self._state

    def restored(self, state: Arrays) -> Self:
        view = copy(self)
        view._state = state
        if state:
            view._seed_sources = Index(self._sources[state["sources"]])
        return view

    def _compare_block(self, vectors: Sparse, candidates: Ints) -> Floats:
        twins, likeness = self._seed_sources.nearest(vectors, TWINS)
        twin_targets = self._state["targets"][twins][:, None, :]
        echoes = _cosines(self._targets, candidates[:, :, None], self._targets, twin_targets)
        from_source = _agreement(np.broadcast_to(likeness[:, None, :], echoes.shape), echoes)

        twin_sources = self._state["sources"][self._state["twins"][candidates]]
        echoes = _cosines(vectors, np.arange(len(candidates))[:, None, None], self._sources, twin_sources)
        likeness = self._state["likeness"][candidates].astype(np.float32)
        return np.stack([*from_source, *_agreement(likeness, echoes)], axis=2)


def _cosines(left: Sparse, left_rows: Ints, right: Sparse, right_rows: Ints) -> Floats:
    """Of unit vectors, for two arrays of row numbers that broadcast together."""
    lefts, left_places = np.unique(left_rows, return_inverse=True)
    rights, right_places = np.unique(right_rows, return_inverse=True)
    cosines: Floats = (left[lefts] @ right[rights].T).toarray()[left_places, right_places]
    return cosines


def _agreement(likeness: Floats, echoes: Floats) -> list[Floats]:
    """The features in `_AGREEMENT`, each (terms, width).

    Args:
        likeness: How like each twin is in the language that it was found in, (terms, width, twins).
        echoes: How like it is in the other language.
    """
    shares = likeness**2 / ((likeness**2).sum(axis=2, keepdims=True) + 0.1)
    return [
        (likeness * echoes).max(axis=2),
        (shares * echoes).sum(axis=2),
        (shares * np.abs(likeness - echoes)).sum(axis=2),
        (likeness - echoes)[:, :, 0] * (likeness[:, :, 0] > 0),
        likeness[:, :, 0],
    ]
