"""Which method to train, with its options."""

from dataclasses import dataclass
from typing import Literal

Reduction = Literal["pvp", "svd", "nmf", "l2", "none"]


@dataclass(frozen=True)
class Method:
    """Attributes:
    name: A key of `METHODS`.
    encoder: A sentence-transformers model, by name or folder, for `default` and `encoder`.
    reduction: For `bollegala`, how the feature vectors are made smaller.
    gram_schmidt: For `bollegala`, whether prototypes are orthonormalised, or projections kept non-negative.
    """

    name: str = "default"
    encoder: str | None = None
    reduction: Reduction = "pvp"
    gram_schmidt: bool = True
