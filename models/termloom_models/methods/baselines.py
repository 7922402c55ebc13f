"""The plain baselines: rank by one cosine, and learn nothing from the seeds."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.method import Method
from termloom_models.model import Candidate, Model, Progress, Report
from termloom_models.numerics.arrays import Arrays, Floats, batches, best_columns
from termloom_models.numerics.matrices import inner_products, unit_rows
from termloom_models.task import Pair, Task
from termloom_models.text.terms import ngrams
from termloom_models.text.vocabulary import Vocabulary, WordList
from termloom_models.views.encoder import Embeddings

TERMS_AT_ONCE = 128


class SimilarityModel(Model):
    """A method that scores every target directly. Its scores are similarities, and no probabilities."""

    def __init__(self, manifest: Manifest, arrays: Arrays) -> None:
        self.report = Report(seed_pairs=0, calibrated=False)
        self.manifest, self.arrays = manifest, arrays
        self.sources: list[str] = manifest["sources"]
        self.targets: list[str] = manifest["targets"]
        self._rejected: dict[str, set[str]] = {}
        for source, target in manifest["rejected"]:
            self._rejected.setdefault(source, set()).add(target)

    @staticmethod
    def manifest_of(task: Task) -> Manifest:
        sources, targets = list(dict.fromkeys(task.sources)), list(dict.fromkeys(task.targets))
        return {"sources": sources, "targets": targets, "rejected": list(task.rejected)}

    @abstractmethod
    def similarities(self, terms: Sequence[str]) -> Floats:
        """For a block of terms: (terms, targets), from 0 to 1."""

    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        rankings = []
        for block in batches(terms, TERMS_AT_ONCE):
            for term, scores in zip(block, self.similarities(block), strict=True):
                rejected = self._rejected.get(term, set())
                best = best_columns(scores[None], top + len(rejected))[0]
                ranked = (Candidate(self.targets[t], round(float(np.clip(scores[t], 0, 1)), 6)) for t in best)
                rankings.append([c for c in ranked if c.term not in rejected][:top])
        return rankings

    def explain(self, source: str, target: str) -> list[Pair]:
        return []

    def state(self) -> tuple[Manifest, Arrays]:
        return self.manifest, self.arrays

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        model = cls({k: v for k, v in manifest.items() if k not in ("format", "method", "report")}, arrays)
        model.report = report
        return model


class SpellingModel(SimilarityModel):
    """The cosine of TF-IDF trigrams, after transliteration."""

    method = "spelling"

    def __init__(self, manifest: Manifest, arrays: Arrays) -> None:
        super().__init__(manifest, arrays)
        target_words = WordList(self.targets)
        trigrams = Vocabulary(WordList(self.sources), target_words, partial(ngrams, size=3))
        self._idf = np.minimum(trigrams.source_idf, trigrams.target_idf)
        self._trigrams, self._targets = trigrams, unit_rows(trigrams.targets.binary, self._idf)

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        return cls(cls.manifest_of(task), {})

    def similarities(self, terms: Sequence[str]) -> Floats:
        return inner_products(unit_rows(self._trigrams.split(terms).binary, self._idf), self._targets)


class EncoderModel(SimilarityModel):
    """The nearest neighbours in an encoder's space."""

    method = "encoder"

    def __init__(self, manifest: Manifest, arrays: Arrays) -> None:
        super().__init__(manifest, arrays)
        self._embeddings = Embeddings(self.sources, arrays)
        self._targets = self._embeddings.targets()

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        assert method.encoder
        manifest = cls.manifest_of(task)
        embeddings = Embeddings.of(method.encoder, manifest["sources"], manifest["targets"], progress)
        return cls(manifest, embeddings.state)

    def similarities(self, terms: Sequence[str]) -> Floats:
        return self._embeddings.sources(terms) @ self._targets.T
