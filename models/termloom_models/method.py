"""Which method to train, with its options."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from termloom_models.errors import TrainingError

Reduction = Literal["pvp", "svd", "nmf", "l2", "none"]
Features = Literal["characters", "context"]
Association = Literal["occ", "pmi", "odds", "ll"]

WORD_SPACES = ("standard", "lsa", "pca", "ica")

# Named, not imported, so that a method's dependencies load only when it is used.
METHODS = {
    "default": ("termloom_models.methods.default.model", "DefaultModel"),
    "spelling": ("termloom_models.methods.baselines", "SpellingModel"),
    "encoder": ("termloom_models.methods.baselines", "EncoderModel"),
    "bollegala": ("termloom_models.methods.bollegala.model", "BollegalaModel"),
    "word-spaces": ("termloom_models.methods.word_spaces.model", "WordSpaceModel"),
}


@dataclass(frozen=True)
class Method:
    """Attributes:
    name: A key of `METHODS`, or one or more of `WORD_SPACES` joined by "+". "word-spaces" is whichever
        combination of them does best on held-out pairs.
    encoder: A sentence-transformers model, by name or folder, for `default` and `encoder`.
    reduction: For `bollegala`, how the feature vectors are made smaller.
    gram_schmidt: For `bollegala`, whether prototypes are orthonormalised, or projections kept non-negative.
    features: For `bollegala`, what describes a term.
    association: For word spaces, how counts are weighted. None is each space's best in the paper.
    window: For word spaces, how many words a context spans, the term's own place included.
    dimensions: For LSA, PCA and ICA.
    """

    name: str = "default"
    encoder: str | None = None
    reduction: Reduction = "pvp"
    gram_schmidt: bool = True
    features: Features = "characters"
    association: Association | None = None
    window: int = 7
    dimensions: int = 300

    def __post_init__(self) -> None:
        for what, value, choices in (
            ("method", self.kind, [*METHODS, *WORD_SPACES]),
            ("kind of features", self.features, get_args(Features)),
            ("association measure", self.association or "ll", get_args(Association)),
            ("reduction", self.reduction, get_args(Reduction)),
        ):
            if value not in choices:
                raise TrainingError(f'There is no {what} "{value}". Choose from: {", ".join(choices)}.')
        if self.window not in range(3, 52, 2) or not 1 <= self.dimensions <= 2000:
            raise TrainingError(
                "The window is an odd number from 3 to 51, and there are 1 to 2,000 dimensions."
            )
        if self.encoder and os.path.isdir(self.encoder):  # noqa: PTH112 - Path.is_dir fails on a long name
            # The process that loads the model may have another working directory.
            object.__setattr__(self, "encoder", str(Path(self.encoder).resolve()))
        if self.name == "encoder" and not self.encoder:
            raise TrainingError("The method “encoder” needs an encoder, such as sentence-transformers/LaBSE.")

    def __str__(self) -> str:
        if self.name == "bollegala":
            variants = ", context" * (self.features == "context") + ", no Gram–Schmidt" * (
                not self.gram_schmidt
            )
            return f"bollegala ({self.reduction}{variants})"
        if self.spaces:
            return f"{self.name} ({self.association})" if self.association else self.name
        return f"{self.name} ({self.encoder})" if self.encoder and self.name != "spelling" else self.name

    @property
    def spaces(self) -> tuple[str, ...]:
        """The word spaces that the name lists, if that is what it does."""
        parts = tuple(dict.fromkeys(self.name.split("+")))
        return parts if set(parts) <= set(WORD_SPACES) else ()

    @property
    def kind(self) -> str:
        """Its key in `METHODS`."""
        return "word-spaces" if self.spaces else self.name

    @property
    def needs_corpora(self) -> bool:
        return self.kind == "word-spaces" or (self.name == "bollegala" and self.features == "context")

    @property
    def learns(self) -> bool:
        """Whether seeds make a difference to it."""
        return self.name not in ("spelling", "encoder")
