"""The interface of a view."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, Sparse, best_columns

PROBED_TARGETS = 200


class Growth(NamedTuple):
    """How a task has grown since a view learnt from it. No pair has been withdrawn.

    Attributes:
        sources, targets: All of today's pairs, as for `View.study`.
        is_new: Which of them the view has not learnt from.
        source_rows, target_rows: For each term of that time, its number today; -1 if it is gone.
    """

    sources: Ints
    targets: Ints
    is_new: Mask
    source_rows: Ints
    target_rows: Ints


class View(ABC):
    """One kind of evidence. A view is built from the two lexicons, and may then learn from pairs."""

    # Each feature's name, and its weight in the blend until seeds teach a better one.
    features: ClassVar[dict[str, float]]
    # Whether `compare` is cheap and telling enough to be run on the wide first cut of the targets.
    is_quick = True

    def search(self, terms: Sequence[str]) -> Floats | None:
        """How well each target suits each of a small block of terms, about 0 to 1: (terms, targets).

        The views' results are added up to make the shortlist. None stays out of that.
        """
        return None

    def probe(self, terms: Sequence[str]) -> Sparse | None:
        """Stands in for `search` in a large lexicon, scoring only promising targets: (terms, targets)."""
        scores = self.search(terms)
        if scores is None:
            return None
        columns = best_columns(scores, PROBED_TARGETS)
        best = np.take_along_axis(scores, columns, axis=1)
        bounds = np.arange(len(terms) + 1) * columns.shape[1]
        return sparse.csr_array(((best - best[:, -1:]).ravel(), columns.ravel(), bounds), scores.shape)

    def beside(self, views: Mapping[str, "View"]) -> "View":
        """The view as it searches and compares among these others, if it draws on what they have learnt."""
        return self

    @abstractmethod
    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        """Describe each term's candidates (terms, width), as (terms, width, features)."""

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], "View"]:
        """Prepare to learn from the pairs (sources[i], targets[i]), once for all folds.

        The result takes a weight per pair, 0 for those held out, and returns a trained copy of the view.
        """
        return lambda weights: self

    def extended(self, state: Arrays, growth: Growth) -> "View":
        """The view of today's lexicons after today's pairs, given its `state` in the last model.

        A view that is slow to study goes on from that state instead of starting again.
        """
        return self.study(growth.sources, growth.targets)(np.ones(len(growth.sources), np.float32))

    def state(self) -> Arrays:
        """What the view has learnt."""
        return {}

    def restored(self, state: Arrays) -> Self:
        """A copy of the view that knows what `state` returned."""
        return self
