"""The method of Bollegala, Kontonatsios and Ananiadou (2015) as published, on n-grams or on contexts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.errors import TrainingError
from termloom_models.method import Method, Reduction
from termloom_models.methods.bollegala.cross_lingual import CrossLingualSimilarity
from termloom_models.methods.bollegala.frequent_contexts import FrequentContexts, commonest_pairs
from termloom_models.methods.bollegala.frequent_ngrams import FrequentNgrams
from termloom_models.model import Candidate, Model, Progress, Report
from termloom_models.numerics.arrays import Arrays, Floats, Ints, Mask, Sparse, batches, nest, unnest
from termloom_models.numerics.matrices import from_arrays, to_arrays
from termloom_models.task import Pair, Task

# Up to this many targets, the forest scores every pair. Beyond, it scores a shortlist for each term.
MAX_POOL = 2000
SHORTLIST = 500
TERMS_AT_ONCE = 128
# The most seed pairs and targets, which keep the dense vectors of either within about 1.5 GB.
LIMITS = (10_000, 150_000)
UNREDUCED_LIMITS = (6_000, 30_000)
# The bridge fills the seeds up to the size of the paper's training set.
CONTEXT_PAIRS = 5000
SIDES = ("source", "target")

FeatureSpace = FrequentNgrams | FrequentContexts


class BollegalaModel(Model):
    """Scores are the forest's votes. It learns from as many wrong pairs as right ones, so they run high.

    The manifest holds `targets`, `rejected` and `reduction`.
    """

    method = "bollegala"

    def __init__(
        self,
        report: Report,
        manifest: Manifest,
        features: Sequence[FeatureSpace],
        similarity: CrossLingualSimilarity,
    ) -> None:
        self.report, self.similarity = report, similarity
        self.targets: list[str] = manifest["targets"]
        self.reduction: Reduction = manifest["reduction"]
        self.rejected: dict[str, list[int]] = manifest["rejected"]
        self.source_features, self.target_features = features

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        progress(0, "Counting features")
        seeds, lexicon = _training_pairs(task, method), list(dict.fromkeys(task.targets))
        _check_size(len(seeds), len(lexicon), method)
        sources, source_rows = _numbered([source for source, _ in seeds])
        targets, target_rows = _numbered([target for _, target in seeds])
        source_features, target_features = features = _choose_features(task, method, sources, targets)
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
        }
        # No held-out figures: they would take a second training.
        return cls(Report(seed_pairs=len(seeds), calibrated=False), manifest, features, similarity)

    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        rankings = []
        score = self._score_all if len(self.targets) <= MAX_POOL else self._score_shortlists
        for block in batches(terms, TERMS_AT_ONCE):
            vectors = self.source_features.vectors(block)
            scored = score(self.similarity.describe_sources(vectors))
            for term, is_described, (targets, scores) in zip(
                block, self._described(vectors), scored, strict=True
            ):
                scores = scores.round(6) * (is_described & self._described_targets[targets])
                order = np.argsort(-scores, kind="stable")
                best = order[~np.isin(targets[order], self.rejected.get(term, []))][:top]
                rankings.append([Candidate(self.targets[targets[i]], float(scores[i])) for i in best])
        return rankings

    def explain(self, source: str, target: str) -> list[Pair]:
        return []

    def state(self) -> tuple[Manifest, Arrays]:
        manifest: Manifest = {"targets": self.targets, "reduction": self.reduction, "rejected": self.rejected}
        arrays = self.similarity.state()
        for side, features in zip(SIDES, (self.source_features, self.target_features), strict=True):
            if isinstance(features, FrequentNgrams):
                manifest[f"{side}_ngrams"] = features.ngrams
            else:
                manifest[f"{side}_terms"] = features.terms
                arrays |= nest(f"{side}_contexts", to_arrays(features.weights))
        return manifest, arrays

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        features = [_restore_features(side, manifest, arrays) for side in SIDES]
        return cls(report, manifest, features, CrossLingualSimilarity.restore(manifest["reduction"], arrays))

    def _described(self, vectors: Sparse) -> Mask:
        """For each term: the forest's votes count. Without a context they would be guesses."""
        has_features: Mask = np.diff(vectors.indptr) > 0
        return has_features | isinstance(self.source_features, FrequentNgrams)

    @cached_property
    def _described_targets(self) -> Mask:
        return self._described(self.target_features.vectors(self.targets))

    def _score_all(self, sources: Floats) -> Iterator[tuple[Ints, Floats]]:
        for scores in self.similarity.forest.score_all(sources, self._index):
            yield np.arange(len(self.targets)), scores

    def _score_shortlists(self, sources: Floats) -> Iterator[tuple[Ints, Floats]]:
        """All targets by their cosine with M·source, both centred. Those beyond the shortlist score 0."""
        mapping = self.similarity.mapping
        for source in sources:
            mapped = source[len(mapping.x_mean) :] - mapping.y_mean
            basis, directions = self._search_space
            nearest = np.lexsort((-(directions @ (mapped @ basis)), ~self._described_targets))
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


def _training_pairs(task: Task, method: Method) -> list[Pair]:
    """The seeds. For contexts, those that occur in both corpora, and the commonest pairs of the bridge."""
    seeds = set(task.seeds) - set(task.rejected)
    if method.features == "characters":
        return sorted(seeds)
    assert task.corpora
    found = commonest_pairs(seeds, task.corpora)
    bridge = commonest_pairs(set(task.bridge) - seeds - set(task.rejected), task.corpora)
    found += bridge[: max(CONTEXT_PAIRS - len(found), 0)]
    if any(len({pair[side] for pair in found}) < 2 for side in (0, 1)):
        raise TrainingError(
            f"The method {method} needs at least two different seed or bridge pairs that occur in both "
            "corpora. Add a bridge dictionary, more seed pairs or more text."
        )
    return sorted(found)


def _choose_features(
    task: Task, method: Method, sources: list[str], targets: list[str]
) -> list[FeatureSpace]:
    """For each language, from its training terms."""
    if method.features == "characters":
        return [FrequentNgrams.of(sources), FrequentNgrams.of(targets)]
    assert task.corpora
    contexts = list(map(FrequentContexts.of, task.corpora, (sources, targets), (task.sources, task.targets)))
    if not all(side.weights.nnz for side in contexts):
        raise TrainingError(f"The method {method} found no words around the terms. It needs running text.")
    return [*contexts]


def _restore_features(side: str, manifest: Manifest, arrays: Arrays) -> FeatureSpace:
    if f"{side}_ngrams" in manifest:
        return FrequentNgrams(manifest[f"{side}_ngrams"])
    return FrequentContexts(manifest[f"{side}_terms"], from_arrays(unnest(f"{side}_contexts", arrays)))


def _check_size(seeds: int, targets: int, method: Method) -> None:
    limits = UNREDUCED_LIMITS if method.reduction == "none" else LIMITS
    for what, count, limit in zip(("seed pairs", "target terms"), (seeds, targets), limits, strict=True):
        if count > limit:
            raise TrainingError(
                f"The project is too large for {method}: it has {count:,} {what}, and the limit is "
                f"{limit:,}. Split it, or try the default method."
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
