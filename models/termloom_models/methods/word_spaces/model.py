"""The method of Hazem and Morin (2016): rank by the likeness of contexts, in one word space or several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.errors import TrainingError
from termloom_models.method import WORD_SPACES, Method
from termloom_models.methods.baselines import SimilarityModel
from termloom_models.methods.word_spaces.combination import Opinions, Weights, choose_weights
from termloom_models.methods.word_spaces.contexts import BilingualContexts
from termloom_models.methods.word_spaces.spaces import Space, build_space, restore_space
from termloom_models.model import Progress
from termloom_models.numerics.arrays import Arrays, Floats, nest, unnest
from termloom_models.task import Task


class WordSpaceModel(SimilarityModel):
    """It keeps vectors and no corpora, so a term outside the lexicon scores 0, like one without a context.

    The manifest adds `weights`, and `found_sources` and `found_targets`: the terms that the spaces hold.
    """

    method = "word-spaces"

    def __init__(self, manifest: Manifest, arrays: Arrays) -> None:
        super().__init__(manifest, arrays)
        self.weights: Weights = manifest["weights"]
        self._spaces = {name: restore_space(name, unnest(name, arrays)) for name in self.weights}
        self._rows = {term: row for row, term in enumerate(manifest["found_sources"])}
        columns = {term: column for column, term in enumerate(self.targets)}
        self._columns = [columns[term] for term in manifest["found_targets"]]

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        progress(0, "Collecting contexts")
        contexts = BilingualContexts.of(task, method.window)
        for side, found in ("source", contexts.source), ("target", contexts.target):
            if not found.terms:
                raise TrainingError(f"No {side} term has a context in the {side} corpus. Check its language.")
        names = method.spaces or WORD_SPACES
        is_combination = len(names) > 1
        spaces = {}
        for done, name in enumerate(names, 1):
            progress(done / (len(names) + 2), f"Building the word space “{name}”")
            space = build_space(name, contexts, method.association, method.dimensions, is_combination)
            spaces[name] = space.without_hubs() if is_combination else space
        progress(1 - 1 / (len(names) + 2), "Weighting the word spaces")
        return cls.of(task, contexts, spaces, use_all=bool(method.spaces))

    @classmethod
    def of(
        cls, task: Task, contexts: BilingualContexts, spaces: Mapping[str, Space], use_all: bool = True
    ) -> Self:
        """From spaces that are already built: all of them, or else their best combination."""
        weights = dict.fromkeys(spaces, 1.0)
        if len(spaces) > 1:
            weights = choose_weights(spaces, contexts.held_out, use_all)
        found = {"found_sources": contexts.source.terms, "found_targets": contexts.target.terms}
        arrays = {key: array for name in weights for key, array in nest(name, spaces[name].state).items()}
        model = cls(cls.manifest_of(task) | found | {"weights": weights}, arrays)
        model.report = replace(model.report, seed_pairs=len(set(task.seeds) - set(task.rejected)))
        return model

    def similarities(self, terms: Sequence[str]) -> Floats:
        scores = np.zeros((len(terms), len(self.targets)), np.float32)
        if found := [place for place, term in enumerate(terms) if term in self._rows]:
            rows = np.array([self._rows[terms[place]] for place in found])
            scores[np.ix_(found, self._columns)] = Opinions(self._spaces, rows).combined(self.weights)
        return scores
