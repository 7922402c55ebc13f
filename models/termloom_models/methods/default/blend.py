"""The blend: a weighted sum of features that gives each candidate its odds against "no answer"."""

from dataclasses import dataclass

import numpy as np

from termloom_models.methods.default.shortlist import Shortlists
from termloom_models.numerics.arrays import Floats, Mask
from termloom_models.numerics.minimising import minimise
from termloom_models.task import NO_ANSWER_SHARE

PRIOR_TAKEN = -3.0
# How firmly the weights keep to their priors. A few dozen seeds outweigh it.
PRIOR_STRENGTH = 0.5
MAX_LOG_ODDS = 30


@dataclass(frozen=True)
class Blend:
    """Attributes:
    weights: One per feature, then one for a taken target, then the intercept.
    """

    weights: Floats

    @classmethod
    def prior(cls, feature_weights: Floats, shortlist: Shortlists) -> "Blend":
        """The blend without seeds. It supposes that a term's best candidate is typically as good as none."""
        sums = np.where(shortlist.valid, shortlist.weighted(feature_weights), -np.inf)
        runners_up = np.sort(sums, axis=1)[:, -min(2, sums.shape[1])]
        typical = np.median(np.where(np.isfinite(runners_up), runners_up, 0))
        return cls(np.append(feature_weights, [PRIOR_TAKEN, -typical - 2]).astype(np.float32))

    def fitted(self, shortlist: Shortlists, right: Mask) -> "Blend":
        """Learn from held-out candidates, of which `right` (terms, width) marks the answers.

        This is a conditional logit. Each term counts twice: as it is, and with its answers hidden, when
        the right choice is "no answer".
        """
        if not right.any():
            return self
        inputs = np.dstack([shortlist.features, shortlist.taken, np.ones_like(shortlist.taken)])
        flat = inputs.reshape(-1, inputs.shape[2]).astype(np.float64)
        wrong = shortlist.valid & ~right
        found = right.any(axis=1)

        # The features are strongly correlated. In whitened coordinates far fewer steps are needed.
        curvature = flat.T @ flat * (0.1 / right.shape[1]) + PRIOR_STRENGTH * np.eye(flat.shape[1])
        whitener = np.linalg.inv(np.linalg.cholesky(curvature)).T

        def loss(point: Floats) -> tuple[float, Floats]:
            shift = whitener @ point
            odds = np.exp(np.clip(flat @ (self.weights + shift), -100, 100)).reshape(right.shape)
            without = 1 + (odds * wrong).sum(axis=1)
            answer = np.where(found, (odds * right).sum(axis=1), 1)
            total = without + found * answer
            shown = (1 - NO_ANSWER_SHARE) * found
            value = shown @ np.log(total / answer) + (1 - shown) @ np.log(without)
            slopes = odds * (
                wrong * (shown / total + (1 - shown) / without)[:, None]
                + right * (shown / total - shown / answer)[:, None]
            )
            gradient = slopes.ravel() @ flat + PRIOR_STRENGTH * shift
            return value + PRIOR_STRENGTH * (shift @ shift) / 2, whitener.T @ gradient

        best = minimise(loss, np.zeros(len(self.weights)), options={"maxiter": 60, "ftol": 1e-5})
        return Blend((self.weights + whitener @ best).astype(np.float32))

    def affinity(self, shortlist: Shortlists) -> Floats:
        """Each candidate's log odds if its target were free: (terms, width)."""
        sums = shortlist.weighted(self.feature_weights) + self.weights[-1]
        affinity: Floats = np.clip(sums, -MAX_LOG_ODDS, MAX_LOG_ODDS).astype(np.float64)
        return affinity

    @property
    def feature_weights(self) -> Floats:
        return self.weights[:-2]

    @property
    def taken_penalty(self) -> float:
        return float(self.weights[-2])
