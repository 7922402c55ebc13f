"""Which method to train, with its options."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from termloom_models.errors import TrainingError

Reduction = Literal["pvp", "svd", "nmf", "l2", "none"]

# Named, not imported, so that a method's dependencies load only when it is used.
METHODS = {
    "default": ("termloom_models.methods.default", "DefaultModel"),
    "spelling": ("termloom_models.methods.baselines", "SpellingModel"),
    "encoder": ("termloom_models.methods.baselines", "EncoderModel"),
    "bollegala": ("termloom_models.methods.bollegala", "BollegalaModel"),
}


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

    def __post_init__(self) -> None:
        for what, value, choices in (
            ("method", self.name, METHODS),
            ("reduction", self.reduction, get_args(Reduction)),
        ):
            if value not in choices:
                raise TrainingError(f'There is no {what} "{value}". Choose from: {", ".join(choices)}.')
        if self.encoder and (folder := Path(self.encoder)).is_dir():
            # The process that loads the model may have another working directory.
            object.__setattr__(self, "encoder", str(folder.resolve()))
        if self.name == "encoder" and not self.encoder:
            raise TrainingError("The method “encoder” needs an encoder, such as sentence-transformers/LaBSE.")

    def __str__(self) -> str:
        if self.name == "bollegala":
            return f"bollegala ({self.reduction}{'' if self.gram_schmidt else ', no Gram–Schmidt'})"
        return f"{self.name} ({self.encoder})" if self.encoder and self.name != "spelling" else self.name

    @property
    def learns(self) -> bool:
        """Whether seeds make a difference to it."""
        return self.name not in ("spelling", "encoder")
