"""Encoder: a pretrained multilingual model knows that "breast" is "sein" without any seed."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from termloom_models.model import Progress
from termloom_models.numerics.arrays import Arrays, Floats, Ints
from termloom_models.views import encoding
from termloom_models.views.base import View
from termloom_models.views.encoding import Codes

# How firmly the learnt map keeps to the encoder's own alignment, in seed pairs per direction.
RIDGE = 1.0
# Whitening adds this share of the mean variance to each direction, so that it does not blow up noise.
WHITENING_FLOOR = 1.0
SEARCH_WEIGHT = 2.0


class Embeddings:
    """Two lexicons as an encoder sees them."""

    def __init__(self, sources: Sequence[str], state: Arrays) -> None:
        self.state = {name: state[name] for name in ("name", "sources", "targets")}
        self._rows = {term: row for row, term in enumerate(sources)}
        encoder = state["name"].item()
        # Alone, since a term's embedding varies slightly with the others in its batch.
        self._embed_new = lru_cache(4096)(lambda term: encoding.embed(encoder, [term])[0])

    @classmethod
    def of(cls, encoder: str, sources: Sequence[str], targets: Sequence[str], progress: Progress) -> Self:
        def report(done: int, new: int) -> None:
            progress(0.0, f"Embedding new terms: {done:,} of {new:,}")

        codes = encoding.embed_lexicon(encoder, [*sources, *targets], report)
        source_codes, target_codes = np.split(codes, [len(sources)])
        return cls(sources, {"name": np.array(encoder), "sources": source_codes, "targets": target_codes})

    def sources(self, terms: Sequence[str] | None = None) -> Floats:
        """Unit vectors, (terms, dimensions): of any terms, or of the whole lexicon."""
        codes: Codes = self.state["sources"]
        if terms is not None:
            codes = np.array([codes[self._rows[t]] if t in self._rows else self._embed_new(t) for t in terms])
        return _unit(codes)

    def targets(self) -> Floats:
        return _unit(self.state["targets"])


class EncoderView(View):
    """Three cosines: the encoder's own, one whitened for this field, and one adapted to the seeds."""

    features: ClassVar = {"cosine": 4.0, "whitened": 8.0, "mapped": 4.0}

    def __init__(self, embeddings: Embeddings, space: Arrays | None = None) -> None:
        self._embeddings = embeddings
        self._targets = embeddings.targets()
        self._space = space or _common_space(embeddings.sources(), self._targets)
        self._white_targets = self._whiten(self._targets, side=1)
        self._map = np.eye(self._targets.shape[1], dtype=np.float32)

    @classmethod
    def from_state(cls, sources: Sequence[str], state: Arrays) -> Self:
        return cls(Embeddings(sources, state), {name: state[name] for name in ("means", "whitener")})

    def study(self, sources: Ints, targets: Ints) -> Callable[[Floats], View]:
        x, y = self._whiten(self._embeddings.sources()[sources], side=0), self._white_targets[targets]

        def learn(weights: Floats) -> View:
            # Ridge regression towards the identity, so that few seeds change little.
            weighted, prior = x.T * weights, RIDGE * np.eye(x.shape[1], dtype=np.float32)
            return self.restored({"map": np.linalg.solve(weighted @ x + prior, weighted @ y + prior)})

        return learn

    def search(self, terms: Sequence[str]) -> Floats:
        mapped = self._points(terms)[2]
        return SEARCH_WEIGHT * mapped @ self._white_targets.T

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        spaces = zip(
            self._points(terms), (self._targets, self._white_targets, self._white_targets), strict=True
        )
        cosines = [
            [targets[row] @ point for point, row in zip(points, candidates, strict=True)]
            for points, targets in spaces
        ]
        return np.stack(cosines, axis=2)

    def state(self) -> Arrays:
        return self._embeddings.state | self._space | {"map": self._map.astype(np.float16)}

    def restored(self, state: Arrays) -> Self:
        view = copy(self)
        # Rounded to the precision of the model file, so that saving changes no score.
        view._map = state["map"].astype(np.float16).astype(np.float32)
        return view

    def _points(self, terms: Sequence[str]) -> tuple[Floats, Floats, Floats]:
        plain = self._embeddings.sources(terms)
        white = self._whiten(plain, side=0)
        return plain, white, _unit(white.astype(np.float64) @ self._map)

    def _whiten(self, vectors: Floats, side: int) -> Floats:
        return _unit((vectors - self._space["means"][side]) @ self._space["whitener"])


def _common_space(sources: Floats, targets: Floats) -> Arrays:
    """Take away what all terms of a language share, and what all terms of the field share."""
    # A tiny lexicon's mean is mostly its own terms, so it is shrunk.
    means = np.stack([side.sum(axis=0) / (len(side) + 20) for side in (sources, targets)]).astype(np.float64)
    centred = np.vstack([sources - means[0].astype(np.float32), targets - means[1].astype(np.float32)])
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    floor = (WHITENING_FLOOR + len(variances) / len(centred) * 10) * variances.mean()
    whitener = axes / np.sqrt((np.maximum(variances, 0) + floor) / floor)
    return {"means": means, "whitener": whitener.astype(np.float16)}


def _unit(vectors: Floats | Codes) -> Floats:
    """On a grid of 1/2048, inner products are exact in float32, whatever the order in which BLAS adds."""
    lengths = np.maximum(np.linalg.norm(vectors.astype(np.float32), axis=1, keepdims=True), 1e-9)
    grid: Floats = np.rint(vectors * (2048 / lengths)).astype(np.float32) / 2048
    return grid
