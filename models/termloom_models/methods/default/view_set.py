"""The views together: they shortlist targets for a term, and describe each candidate by features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from termloom_models.methods.default.blend import Blend
from termloom_models.methods.default.shortlist import FREE_CANDIDATES, Shortlists, availability, choose
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, Sparse, nest, padded, slices, unnest
from termloom_models.numerics.index import SEARCH_BLOCK, is_large
from termloom_models.text.terms import ngrams, stem, word_keys
from termloom_models.text.vocabulary import Vocabulary, WordList
from termloom_models.views.abbreviations import AbbreviationView
from termloom_models.views.alignment import AlignmentView
from termloom_models.views.analogies import AnalogyView
from termloom_models.views.base import Growth, View
from termloom_models.views.pieces import PieceView
from termloom_models.views.projection import ProjectionView
from termloom_models.views.spelling import SpellingView

# By a term's number of words, how many times as wide as its shortlist its first cut is. Long terms cost
# the most to compare, and the search seldom misses their answers.
FIRST_CUT = {1: 5, 2: 5, 3: 3}
FIRST_CUT_OF_LONG_TERMS = 2
# The name of the narrowing weights in model files.
NARROWING_KEY = "screen"
MAX_PAIRS_FOR_SHORT_PIECES = 10_000


@dataclass(frozen=True)
class ViewSet:
    """Attributes:
    narrowing: A weight for each feature of the `quick` views, by which they narrow a wide first cut
        to the shortlist. Without it, the search alone makes the shortlist.
    """

    views: dict[str, View]
    narrowing: Floats | None = None

    @classmethod
    def of_lexicons(cls, sources: Sequence[str], targets: Sequence[str]) -> "ViewSet":
        """The default method's views, before they have learnt anything."""
        source_words, target_words = WordList(sources), WordList(targets)
        short, medium, long = (
            Vocabulary(source_words, target_words, partial(ngrams, size=n)) for n in (2, 3, 4)
        )
        stems = Vocabulary(source_words, target_words, stem)
        short_pieces = partial(PieceView, is_quick=False, max_pairs=MAX_PAIRS_FOR_SHORT_PIECES)
        return cls(
            {
                "spelling": SpellingView(medium, targets, target_words.keys),
                "pieces": PieceView(long, searches=True, is_quick=True),
                "syllables": short_pieces(medium, searches=True),
                "letters": short_pieces(short, searches=False),
                "stems": PieceView(stems, searches=True, is_quick=True),
                "abbreviations": AbbreviationView(targets, target_words.keys, "stems"),
                "projection": ProjectionView(medium),
                "alignment": AlignmentView(["pieces", "stems"]),
                "analogies": AnalogyView(long),
            }
        )

    def joined_by(self, views: dict[str, View]) -> "ViewSet":
        return ViewSet(self.views | views)

    def only(self, *names: str) -> "ViewSet":
        return ViewSet({name: self.views[name] for name in names})

    def without(self, *names: str) -> "ViewSet":
        return self.only(*(name for name in self.views if name not in names))

    @cached_property
    def _side_by_side(self) -> list[View]:
        return [view.beside(self.views) for view in self.views.values()]

    @cached_property
    def quick(self) -> "ViewSet":
        return self.only(*(name for name, view in self.views.items() if view.is_quick))

    def prior_blend(self, shortlist: Shortlists) -> Blend:
        """The blend of these views when there are no seeds."""
        weights = [weight for view in self.views.values() for weight in view.features.values()]
        return Blend.prior(np.array(weights, np.float32), shortlist)

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], "ViewSet"]:
        """As `View.study`, for all views."""
        if len(sources) == 0:
            return lambda weights: self
        learners = {name: view.study(sources, targets) for name, view in self.views.items()}
        return lambda weights: replace(self, views={name: learn(weights) for name, learn in learners.items()})

    def extended(self, state: Arrays, growth: Growth) -> "ViewSet":
        """As `View.extended`, for all views."""
        views = {name: view.extended(unnest(name, state), growth) for name, view in self.views.items()}
        return replace(self, views=views)

    def search(self, terms: Sequence[str]) -> Floats:
        """The sum of the views' scores for a block of terms: (terms, targets)."""
        first, *others = (s for view in self._side_by_side if (s := view.search(terms)) is not None)
        # The views give their scores target by target, and adding across that order is slow.
        total = np.asfortranarray(first)
        for scores in others:
            total += scores
        return total

    def shortlist(self, terms: Sequence[str], is_taken: Mask, lexicon_size: int, own: Sparse) -> Shortlists:
        """Find and describe the best targets for each term. The arguments are those of `availability`."""
        if self.narrowing is None:
            targets, valid, taken = self._find(terms, is_taken, lexicon_size, own, times=1)
        else:
            shape = len(terms), Shortlists.width(len(is_taken))
            targets, valid, taken = (np.zeros(shape, kind) for kind in (np.int32, bool, bool))
            widths = np.array(
                [FIRST_CUT.get(len(word_keys(term)), FIRST_CUT_OF_LONG_TERMS) for term in terms]
            )
            for times in np.unique(widths).tolist():
                rows = np.flatnonzero(widths == times)
                wide = self.first_cut(
                    [terms[row] for row in rows.tolist()], is_taken, lexicon_size, own[rows], times
                )
                scores, free = wide.weighted(self.narrowing), wide.valid & ~wide.taken
                places, valid[rows], taken[rows] = choose(scores, free, wide.valid & wide.taken)
                targets[rows] = np.take_along_axis(wide.targets, places, 1)
        return Shortlists(targets, valid, taken, self._describe(terms, targets))

    def first_cut(
        self, terms: Sequence[str], is_taken: Mask, lexicon_size: int, own: Sparse, times: int
    ) -> Shortlists:
        """A shortlist that is some times as wide, with the features of the quick views alone."""
        targets, valid, taken = self._find(terms, is_taken, lexicon_size, own, times)
        return Shortlists(targets, valid, taken, self.quick._describe(terms, targets))

    def state(self) -> Arrays:
        views = {k: v for name, view in self.views.items() for k, v in nest(name, view.state()).items()}
        return views if self.narrowing is None else views | {NARROWING_KEY: self.narrowing}

    def restored(self, state: Arrays) -> "ViewSet":
        views = {name: view.restored(unnest(name, state)) for name, view in self.views.items()}
        return ViewSet(views).narrowed_as(state)

    def narrowed_as(self, state: Arrays) -> "ViewSet":
        return replace(self, narrowing=state.get(NARROWING_KEY))

    def _find(
        self, terms: Sequence[str], is_taken: Mask, lexicon_size: int, own: Sparse, times: int
    ) -> tuple[Ints, Mask, Mask]:
        find = self._probe_block if is_large(len(is_taken)) else self._search_block
        blocks = [
            find(terms[block], *availability(is_taken, lexicon_size, own[block]), times)
            for block in slices(len(terms), SEARCH_BLOCK)
        ]
        targets, valid, taken = (np.vstack(parts) for parts in zip(*blocks, strict=True))
        # Padding is made alike, so that it cannot depend on the other terms of a block.
        return (targets * valid).astype(np.int32), valid, taken

    def _search_block(
        self, terms: Sequence[str], free: Mask, taken: Mask, times: int
    ) -> tuple[Ints, Mask, Mask]:
        return choose(self.search(terms), free, taken, times)

    def _probe_block(
        self, terms: Sequence[str], free: Mask, taken: Mask, times: int
    ) -> tuple[Ints, Mask, Mask]:
        first, *others = (s for view in self._side_by_side if (s := view.probe(terms)) is not None)
        scores, targets = padded(sum(others, first), times * FREE_CANDIDATES)
        free, taken = (np.take_along_axis(offered, targets, 1) & (scores > 0) for offered in (free, taken))
        places, valid, taken_places = choose(scores, free, taken, times)
        return np.take_along_axis(targets, places, 1), valid, taken_places

    def _describe(self, terms: Sequence[str], targets: Ints) -> Floats:
        features = [view.compare(terms, targets) for view in self._side_by_side]
        return np.concatenate(features, axis=2, dtype=np.float16)
