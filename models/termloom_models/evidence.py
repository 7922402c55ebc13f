"""The views together: they shortlist targets for a term, and describe each candidate by features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from termloom_models.arrays import Arrays, Floats, Ints, Mask, Sparse, best_columns, nest, unnest
from termloom_models.text import ngrams, stem
from termloom_models.views.base import View
from termloom_models.views.pieces import PieceView
from termloom_models.views.projection import ProjectionView
from termloom_models.views.spelling import SpellingView
from termloom_models.vocabulary import Vocabulary, WordList

# Counted apart, so that taken targets cannot crowd out the free ones late in a project.
FREE_CANDIDATES = 24
TAKEN_CANDIDATES = 6
SEARCH_BLOCK = 64


@dataclass(frozen=True)
class Shortlist:
    """Candidates for some terms. Every array is (terms, width, ...).

    Attributes:
        targets: The candidates' numbers.
        valid: False where a place is only padding.
        taken: Whether another concept has the target.
        features: As `Evidence.prior_weights` names them.
    """

    targets: Ints
    valid: Mask
    taken: Mask
    features: Floats

    def __getitem__(self, rows: Ints | Mask | slice) -> "Shortlist":
        return Shortlist(self.targets[rows], self.valid[rows], self.taken[rows], self.features[rows])


@dataclass(frozen=True)
class Evidence:
    views: dict[str, View]

    @classmethod
    def of_lexicons(cls, sources: Sequence[str], targets: Sequence[str]) -> "Evidence":
        """The default method's views, before they have learnt anything."""
        source_words, target_words = WordList(sources), WordList(targets)
        short, medium, long = (
            Vocabulary(source_words, target_words, partial(ngrams, size=n)) for n in (2, 3, 4)
        )
        stems = Vocabulary(source_words, target_words, stem)
        return cls(
            {
                "spelling": SpellingView(medium, targets, target_words.keys),
                "pieces": PieceView(long, searches=True),
                "syllables": PieceView(medium, searches=True),
                "letters": PieceView(short, searches=False),
                "stems": PieceView(stems, searches=False),
                "projection": ProjectionView(medium),
            }
        )

    def joined_by(self, views: dict[str, View]) -> "Evidence":
        return Evidence(self.views | views)

    def only(self, *names: str) -> "Evidence":
        return Evidence({name: self.views[name] for name in names})

    @property
    def prior_weights(self) -> dict[str, float]:
        """Every feature's name, in order, with its weight when there are no seeds."""
        return {f"{name}.{f}": w for name, view in self.views.items() for f, w in view.features.items()}

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], "Evidence"]:
        """As `View.study`, for all views."""
        if len(sources) == 0:
            return lambda weights: self
        learners = {name: view.study(sources, targets) for name, view in self.views.items()}
        return lambda weights: Evidence({name: learn(weights) for name, learn in learners.items()})

    def search(self, terms: Sequence[str]) -> Floats:
        """The sum of the views' scores for a block of terms: (terms, targets)."""
        first, *others = (s for view in self.views.values() if (s := view.search(terms)) is not None)
        total = np.ascontiguousarray(first)
        for scores in others:
            total += scores
        return total

    def shortlist(self, terms: Sequence[str], is_taken: Mask, lexicon_size: int, own: Sparse) -> Shortlist:
        """Find and describe the best targets for each term.

        Args:
            is_taken: For each target, whether some concept has it.
            lexicon_size: Targets from this number on are offered only to their owners.
            own: The taken targets that count as free for each term, (terms, targets).
        """
        blocks = [
            _choose(
                self.search(terms[start : start + SEARCH_BLOCK]),
                is_taken,
                lexicon_size,
                own[start : start + SEARCH_BLOCK],
            )
            for start in range(0, len(terms), SEARCH_BLOCK)
        ]
        targets, valid, taken = (np.vstack(parts) for parts in zip(*blocks, strict=True))
        features = np.concatenate([view.compare(terms, targets) for view in self.views.values()], axis=2)
        return Shortlist(targets, valid, taken, features)

    def state(self) -> Arrays:
        return {k: v for name, view in self.views.items() for k, v in nest(name, view.state()).items()}

    def restored(self, state: Arrays) -> "Evidence":
        return Evidence({name: view.restored(unnest(name, state)) for name, view in self.views.items()})


def _choose(scores: Floats, is_taken: Mask, lexicon_size: int, own: Sparse) -> tuple[Ints, Mask, Mask]:
    """The best free and the best taken targets of each row, as a shortlist's first three arrays."""
    # Ties are broken by position, which also spares argpartition its slow case of many equal values.
    scores -= np.linspace(0, 1e-4, scores.shape[1], dtype=np.float32)
    out_of_reach = np.float32(1000)
    in_lexicon = np.arange(scores.shape[1]) < lexicon_size
    own_cells = own.nonzero()
    free_scores = scores - out_of_reach * (is_taken | ~in_lexicon)
    taken_scores = scores - out_of_reach * ~(is_taken & in_lexicon)
    free_scores[own_cells] = scores[own_cells]
    taken_scores[own_cells] = -out_of_reach

    free, taken = best_columns(free_scores, FREE_CANDIDATES), best_columns(taken_scores, TAKEN_CANDIDATES)
    found = np.hstack([np.take_along_axis(free_scores, free, 1), np.take_along_axis(taken_scores, taken, 1)])
    taken_places = np.hstack([np.zeros(free.shape, bool), np.ones(taken.shape, bool)])
    return np.hstack([free, taken]).astype(np.int32), found > -out_of_reach / 2, taken_places
