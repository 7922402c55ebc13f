"""Which method to train, with its options. Forms, APIs and flags are made from what is declared here."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from termloom_models.errors import TrainingError

Reduction = Literal["pvp", "svd", "nmf", "l2", "none"]
Features = Literal["characters", "context"]
Association = Literal["occ", "pmi", "odds", "ll"]

WORD_SPACES = ("standard", "lsa", "pca", "ica")


@dataclass(frozen=True)
class MethodKind:
    """Attributes:
    model_class: Its place in `termloom_models.methods`. It is named, not imported, so that a method's
        dependencies load only when it is used.
    gives_probabilities: Whether its scores are probabilities. Other scores only put candidates in order.
    learns: Whether seeds make a difference to it.
    """

    label: str
    description: str
    model_class: str
    gives_probabilities: bool = False
    learns: bool = True


METHODS = {
    "default": MethodKind(
        "Default",
        "The most accurate method, and the only one whose scores are probabilities.",
        "default.model.DefaultModel",
        gives_probabilities=True,
    ),
    "spelling": MethodKind(
        "Spelling alone",
        "A baseline that ranks terms by how alike they are spelt.",
        "baselines.SpellingModel",
        learns=False,
    ),
    "encoder": MethodKind(
        "The encoder alone",
        "A baseline that ranks terms by how alike a pretrained encoder finds them.",
        "baselines.EncoderModel",
        learns=False,
    ),
    "bollegala": MethodKind(
        "Bollegala et al. (2015)",
        "The paper’s method as published, for comparison.",
        "bollegala.model.BollegalaModel",
    ),
    "word-spaces": MethodKind(
        "Word spaces: the best combination",
        "Ranks terms by the words around them. It needs a corpus in each language.",
        "word_spaces.model.WordSpaceModel",
    ),
}

# The names worth offering in a list, with their labels. Any other combination of word spaces is valid too.
METHOD_LABELS = {name: kind.label for name, kind in METHODS.items()} | {
    "standard": "Word space: the standard approach",
    "lsa": "Word space: LSA",
    "pca": "Word space: PCA",
    "ica": "Word space: ICA",
    "standard+ica": "Word spaces: standard + ICA",
    "lsa+pca+ica": "Word spaces: LSA + PCA + ICA",
}


@dataclass(frozen=True)
class MethodOption:
    """What a form, an API or a flag needs to know of one of the options of `Method`.

    Attributes:
        name, type, default: Those of the field.
        kinds: The keys in `METHODS` of the methods that heed it.
        choices: Each allowed value with its label, if the values can be listed.
        bounds: The allowed values, if they are whole numbers.
    """

    name: str
    type: Any
    default: Any
    title: str
    help: str
    kinds: tuple[str, ...]
    choices: Mapping[Any, str] | None = None
    bounds: range | None = None

    def check(self, value: object) -> None:
        if self.choices and value not in self.choices:
            named = ", ".join(str(choice) for choice in self.choices if choice is not None)
            raise TrainingError(f'There is no {self.title.lower()} "{value}". Choose from: {named}.')
        if self.bounds and value not in self.bounds:
            steps = f", in steps of {self.bounds.step}" if self.bounds.step > 1 else ""
            raise TrainingError(f"{self.title} must be from {self.bounds[0]} to {self.bounds[-1]:,}{steps}.")


def _option(title: str, help: str, *kinds: str, **limits: Mapping[Any, str] | range) -> dict[str, Any]:
    return {"title": title, "help": help, "kinds": kinds, **limits}


@dataclass(frozen=True)
class Method:
    """A method with its options. An option that the method does not heed is kept, and ignored.

    Attributes:
        name: A key of `METHODS`, or one or more of `WORD_SPACES` joined by "+". "word-spaces" is whichever
            combination of them does best on held-out pairs.
    """

    name: str = "default"
    encoder: str | None = field(
        default=None,
        metadata=_option(
            "Encoder",
            "A sentence-transformers model, by name or folder. It helps most where terms are not translated "
            "literally. It needs the “encoder” extra, and makes the first training slow.",
            "default",
            "encoder",
        ),
    )
    reduction: Reduction = field(
        default="pvp",
        metadata=_option(
            "Reduction",
            "How the feature vectors are made smaller.",
            "bollegala",
            choices={"pvp": "PVP", "svd": "SVD", "nmf": "NMF", "l2": "L2", "none": "None"},
        ),
    )
    gram_schmidt: bool = field(
        default=True,
        metadata=_option(
            "Prototypes",
            "Whether the prototypes are orthonormalised by Gram–Schmidt.",
            "bollegala",
            choices={True: "Orthonormalised", False: "As they are"},
        ),
    )
    features: Features = field(
        default="characters",
        metadata=_option(
            "Kind of features",
            "What describes a term: its characters, or the words around it in a corpus.",
            "bollegala",
            choices={"characters": "Characters", "context": "Context"},
        ),
    )
    association: Association | None = field(
        default=None,
        metadata=_option(
            "Association measure",
            "How counts are weighted. By default each space has the measure that suits it best in the paper.",
            "word-spaces",
            choices={
                None: "The paper’s pairing",
                "occ": "Counts",
                "pmi": "PMI",
                "odds": "Odds ratio",
                "ll": "Log-likelihood",
            },
        ),
    )
    window: int = field(
        default=7,
        metadata=_option(
            "Window",
            "How many words a context spans, the term’s own place included. It is an odd number.",
            "word-spaces",
            bounds=range(3, 52, 2),
        ),
    )
    dimensions: int = field(
        default=300,
        metadata=_option(
            "Dimensions", "How many dimensions LSA, PCA and ICA keep.", "word-spaces", bounds=range(1, 2001)
        ),
    )

    def __post_init__(self) -> None:
        if self.kind not in METHODS:
            names = ", ".join([*METHODS, *WORD_SPACES])
            raise TrainingError(f'There is no method "{self.name}". Choose from: {names}.')
        for option in OPTIONS:
            option.check(getattr(self, option.name))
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
        return METHODS[self.kind].learns

    @property
    def gives_probabilities(self) -> bool:
        return METHODS[self.kind].gives_probabilities


OPTIONS = tuple(MethodOption(f.name, f.type, f.default, **f.metadata) for f in fields(Method) if f.metadata)
