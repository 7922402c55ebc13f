"""The views together: they shortlist targets for a term, and describe each candidate by features."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from termloom_models.methods.default.blend import Blend
from termloom_models.methods.default.shortlist import FREE_CANDIDATES, Availability, Shortlists, choose
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, nest, padded, slices, unnest
from termloom_models.numerics.index import SEARCH_BLOCK, is_large
from termloom_models.numerics.parallel import spread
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
# The inverted index puts answers further down, however long their terms are.
FIRST_CUT_IN_LARGE_LEXICONS = 8
# The name of the narrowing weights in model files.
NARROWING_KEY = "screen"
# Short pieces are few and soon learnt, and each pair has very many meetings of them.
MEETINGS_OF_SYLLABLES, MEETINGS_OF_LETTERS = 12e6, 2e6


@dataclass(frozen=True)
class ViewSet:
    """Attributes:
    narrowing: A weight for each feature of the `quick` views, by which they narrow a wide first cut
        to the shortlist. Without it, the search alone makes the shortlist.
    """

    views: dict[str, View]
    narrowing: Floats | None = None

    @classmethod
    def of_lexicons(cls, sources: Sequence[str], targets: Sequence[str], *names: str) -> "ViewSet":
        """The default method's views, or only the named ones, before they have learnt anything."""
        source_words, target_words = WordList(sources), WordList(targets)

        @cache
        def grams(size: int) -> Vocabulary:
            return Vocabulary(source_words, target_words, partial(ngrams, size=size))

        slow_pieces = partial(PieceView, is_quick=False)
        makers: dict[str, Callable[[], View]] = {
            "spelling": lambda: SpellingView(grams(3), targets, target_words.keys),
            "pieces": lambda: PieceView(grams(4), searches=True, is_quick=True),
            "syllables": lambda: slow_pieces(grams(3), searches=True, most_meetings=MEETINGS_OF_SYLLABLES),
            "letters": lambda: slow_pieces(grams(2), searches=False, most_meetings=MEETINGS_OF_LETTERS),
            "stems": lambda: PieceView(
                Vocabulary(source_words, target_words, stem), searches=True, is_quick=True
            ),
            "abbreviations": lambda: AbbreviationView(targets, target_words.keys, "stems"),
            "projection": lambda: ProjectionView(grams(3)),
            "alignment": lambda: AlignmentView(["pieces", "stems"]),
            "analogies": lambda: AnalogyView(grams(4)),
        }
        return cls({name: makers[name]() for name in names or makers})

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
        studies = spread(lambda view: view.study(sources, targets), self.views.values())
        learners = dict(zip(self.views, studies, strict=True))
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

    def shortlist(self, terms: Sequence[str], offered: Availability) -> Shortlists:
        """Find and describe the best targets for each term."""
        if self.narrowing is None:
            targets, valid, taken = self._find(terms, offered, times=1)
            return Shortlists(targets, valid, taken, self._describe(terms, targets))
        groups = defaultdict(list)
        for row, term in enumerate(terms):
            groups[
                FIRST_CUT_IN_LARGE_LEXICONS if is_large(len(offered.is_taken)) else first_cut_of(term)
            ].append(row)
        parts = [
            self._narrowed([terms[row] for row in rows], offered[np.array(rows)], times, self.narrowing)
            for times, rows in groups.items()
        ]
        return Shortlists.join(parts)[np.argsort(np.concatenate(list(groups.values())))]

    def first_cut(self, terms: Sequence[str], offered: Availability, times: int) -> Shortlists:
        """A shortlist that is some times as wide, with the features of the quick views alone."""
        targets, valid, taken = self._find(terms, offered, times)
        return Shortlists(targets, valid, taken, self.quick._describe(terms, targets))

    def state(self) -> Arrays:
        views = {k: v for name, view in self.views.items() for k, v in nest(name, view.state()).items()}
        return views if self.narrowing is None else views | {NARROWING_KEY: self.narrowing}

    def restored(self, state: Arrays) -> "ViewSet":
        views = {name: view.restored(unnest(name, state)) for name, view in self.views.items()}
        return ViewSet(views).narrowed_as(state)

    def narrowed_as(self, state: Arrays) -> "ViewSet":
        return replace(self, narrowing=state.get(NARROWING_KEY))

    def _narrowed(
        self, terms: Sequence[str], offered: Availability, times: int, weights: Floats
    ) -> Shortlists:
        wide, count = self.first_cut(terms, offered, times), len(offered.is_taken)
        free, taken = wide.valid & ~wide.taken, wide.valid & wide.taken
        places, valid, taken = choose(wide.weighted(weights), free, taken, count)
        rows = np.arange(len(terms))[:, None]
        targets, quick = wide.targets[rows, places], wide.features[rows, places]
        is_quick = np.array([view.is_quick for view in self.views.values() for _ in view.features])
        features = np.empty((*targets.shape, len(is_quick)), np.float16)
        features[:, :, is_quick] = quick
        if slow := [view for view in self._side_by_side if not view.is_quick]:
            features[:, :, ~is_quick] = _described(slow, terms, targets)
        return Shortlists(targets, valid, taken, features)

    def _find(self, terms: Sequence[str], offered: Availability, times: int) -> tuple[Ints, Mask, Mask]:
        blocks = [self._find_block(terms[b], offered[b], times) for b in slices(len(terms), SEARCH_BLOCK)]
        targets, valid, taken = (np.vstack(parts) for parts in zip(*blocks, strict=True))
        # Padding is made alike, so that it cannot depend on the other terms of a block.
        return (targets * valid).astype(np.int32), valid, taken

    def _find_block(self, terms: Sequence[str], offered: Availability, times: int) -> tuple[Ints, Mask, Mask]:
        count = len(offered.is_taken)
        if is_large(count):
            first, *others = (s for view in self._side_by_side if (s := view.probe(terms)) is not None)
            scores, targets = padded(sum(others, first), times * FREE_CANDIDATES)
            is_found = scores > 0
        else:
            scores, targets, is_found = offered.contenders(self.search(terms), times)
        free, taken = offered.among(targets)
        places, valid, taken = choose(scores, free & is_found, taken & is_found, count, times)
        return np.take_along_axis(targets, places, 1), valid, taken

    def _describe(self, terms: Sequence[str], targets: Ints) -> Floats:
        return _described(self._side_by_side, terms, targets)


def first_cut_of(term: str) -> int:
    return FIRST_CUT.get(len(word_keys(term)), FIRST_CUT_OF_LONG_TERMS)


def _described(views: Sequence[View], terms: Sequence[str], targets: Ints) -> Floats:
    return np.concatenate([view.compare(terms, targets) for view in views], axis=2, dtype=np.float16)
