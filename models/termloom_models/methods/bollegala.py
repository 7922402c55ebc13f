"""The method of Bollegala, Kontonatsios and Ananiadou (2015) as published, on character n-grams."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.arrays import Arrays, Floats, Ints, Sparse
from termloom_models.cross_lingual import CrossLingualSimilarity
from termloom_models.errors import TrainingError
from termloom_models.frequent_ngrams import FrequentNgrams
from termloom_models.method import Method, Reduction
from termloom_models.model import Candidate, Model, Progress, Report
from termloom_models.task import Pair, Task

# Up to this many targets, the forest scores every pair. Beyond, it scores a shortlist for each term.
MAX_POOL = 2000
SHORTLIST = 500
TERMS_AT_ONCE = 128
# The most seed pairs and targets, which keep the dense vectors of either within about 1.5 GB.
LIMITS = (10_000, 150_000)
UNREDUCED_LIMITS = (6_000, 30_000)


class BollegalaModel(Model):
    """Scores are the forest's votes. It learns from as many wrong pairs as right ones, so they run high.

    The manifest holds `targets`, `rejected`, `reduction`, `source_ngrams` and `target_ngrams`.
    """

    method = "bollegala"

    def __init__(self, report: Report, manifest: Manifest, similarity: CrossLingualSimilarity) -> None:
        self.report, self.similarity = report, similarity
        self.targets: list[str] = manifest["targets"]
        self.reduction: Reduction = manifest["reduction"]
        self.rejected: dict[str, list[int]] = manifest["rejected"]
        self.source_features = FrequentNgrams(manifest["source_ngrams"])
        self.target_features = FrequentNgrams(manifest["target_ngrams"])

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        seeds, lexicon = sorted(set(task.seeds) - set(task.rejected)), list(dict.fromkeys(task.targets))
        _check_size(len(seeds), len(lexicon), method)
        progress(0, "Counting n-grams")
        sources, source_rows = _numbered([source for source, _ in seeds])
        targets, target_rows = _numbered([target for _, target in seeds])
        source_features, target_features = FrequentNgrams.of(sources), FrequentNgrams.of(targets)
        similarity = CrossLingualSimilarity.fit(
            source_features.vectors(sources),
            target_features.vectors(targets),
            np.column_stack([source_rows, target_rows]),
            method,
            progress,
        )
        manifest = {
            "targets": lexicon,
            "reduction": method.reduction,
            "rejected": _rejected_targets(task.rejected, lexicon),
            "source_ngrams": source_features.ngrams,
            "target_ngrams": target_features.ngrams,
        }
        # No held-out figures: they would take a second training.
        return cls(Report(seed_pairs=len(seeds), calibrated=False), manifest, similarity)

    def suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        rankings = []
        score = self._score_all if len(self.targets) <= MAX_POOL else self._score_shortlists
        for start in range(0, len(terms), TERMS_AT_ONCE):
            block = terms[start : start + TERMS_AT_ONCE]
            sources = self.similarity.describe_sources(self.source_features.vectors(block))
            for term, (targets, scores) in zip(block, score(sources), strict=True):
                scores = scores.round(6)
                order = np.argsort(-scores, kind="stable")
                best = order[~np.isin(targets[order], self.rejected.get(term, []))][: max(top, 0)]
                rankings.append([Candidate(self.targets[targets[i]], float(scores[i])) for i in best])
        return rankings

    def explain(self, source: str, target: str) -> list[Pair]:
        return []

    def state(self) -> tuple[Manifest, Arrays]:
        manifest = {
            "targets": self.targets,
            "reduction": self.reduction,
            "rejected": self.rejected,
            "source_ngrams": self.source_features.ngrams,
            "target_ngrams": self.target_features.ngrams,
        }
        return manifest, self.similarity.state()

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        return cls(report, manifest, CrossLingualSimilarity.restore(manifest["reduction"], arrays))

    def _score_all(self, sources: Floats) -> Iterator[tuple[Ints, Floats]]:
        for scores in self.similarity.forest.score_all(sources, self._index):
            yield np.arange(len(self.targets)), scores

    def _score_shortlists(self, sources: Floats) -> Iterator[tuple[Ints, Floats]]:
        """All targets by their cosine with M·source, both centred. Those beyond the shortlist score 0."""
        mapping = self.similarity.mapping
        for source in sources:
            mapped = source[len(mapping.x_mean) :] - mapping.y_mean
            basis, directions = self._search_space
            nearest = np.argsort(-(directions @ (mapped @ basis)), kind="stable")
            scores = np.zeros(len(nearest))
            scores[:SHORTLIST] = self.similarity.forest.score_some(source, self._vectors, nearest[:SHORTLIST])
            yield nearest, scores

    @cached_property
    def _vectors(self) -> Floats:
        return self.similarity.target_reducer.reduce(self.target_features.vectors(self.targets))

    @cached_property
    def _index(self) -> Sparse:
        return self.similarity.forest.index(self._vectors)

    @cached_property
    def _search_space(self) -> tuple[Floats, Floats]:
        """An orthonormal basis of the few directions that M can predict, and the unit targets in it."""
        mapping = self.similarity.mapping
        basis = np.linalg.qr(mapping.y_loadings.T).Q
        centred = self._vectors @ basis - mapping.y_mean @ basis
        return basis, centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12)


def _check_size(seeds: int, targets: int, method: Method) -> None:
    limits = UNREDUCED_LIMITS if method.reduction == "none" else LIMITS
    for what, count, limit in zip(("seed pairs", "target terms"), (seeds, targets), limits, strict=True):
        if count > limit:
            raise TrainingError(
                f"The project is too large for {method}: it has {count:,} {what}, and the limit is "
                f"{limit:,}. Use the default method."
            )


def _numbered(terms: list[str]) -> tuple[list[str], Ints]:
    """The distinct terms, and the number of each given term among them."""
    numbers: dict[str, int] = {}
    rows = [numbers.setdefault(term, len(numbers)) for term in terms]
    return list(numbers), np.array(rows, np.int64)


def _rejected_targets(rejected: Sequence[Pair], lexicon: list[str]) -> dict[str, list[int]]:
    numbers = {term: number for number, term in enumerate(lexicon)}
    by_source: dict[str, list[int]] = {}
    for source, target in rejected:
        if target in numbers:
            by_source.setdefault(source, []).append(numbers[target])
    return by_source
