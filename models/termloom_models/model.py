"""The interface that every method implements, and the ways to get a model: `fit`, `update` and `load`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Self

from termloom_models import archive
from termloom_models.errors import ModelFormatError, TrainingError
from termloom_models.method import METHODS, Method
from termloom_models.numerics.arrays import Arrays, batches
from termloom_models.task import Pair, Task, require_list

if TYPE_CHECKING:
    from termloom_models.contradictions import Contradiction

Progress = Callable[[float, str], None]
# What a model file gives as its method if it holds a drafter, with or without a ranker.
DRAFTING = "drafting"
# The same if it holds a memory, with or without another model.
MEMORY = "memory"

UNKNOWN_LANGUAGES = ("und", "und")
TERMS_AT_ONCE = 500


class Candidate(NamedTuple):
    """A target term, and its score: with the default method, the probability that it is a translation."""

    term: str
    score: float

    @property
    def origin(self) -> Literal["lexicon", "draft", "memory"]:
        if isinstance(self, MemoryDraft):
            return "memory"
        return "draft" if isinstance(self, Draft) else "lexicon"


class DraftPart(NamedTuple):
    """Some words of a source term, what they became in a draft, and a pair that shows it, if any does."""

    source: str
    target: str
    pair: Pair | None


class Draft(Candidate):
    """A candidate that the lexicon does not hold. It unpacks as any other does, into term and score.

    Attributes:
        parts: What the model composed it of. It has none if only outside engines gave it.
        engines: The outside engines that gave it.
    """

    parts: tuple[DraftPart, ...] = ()
    engines: tuple[str, ...] = ()

    def __new__(
        cls, term: str, score: float, parts: tuple[DraftPart, ...] = (), engines: tuple[str, ...] = ()
    ) -> Self:
        draft = tuple.__new__(cls, (term, score))
        draft.parts, draft.engines = parts, engines
        return draft

    @property
    def engine(self) -> str | None:
        """The outside engine that it is owed to; None if the model composed it too."""
        return self.engines[0] if self.engines and not self.parts else None

    def scored(self, score: float) -> Self:
        return type(self)(self.term, score, self.parts, self.engines)

    @property
    def pairs(self) -> list[Pair]:
        """The seed pairs that it was built from."""
        return list(dict.fromkeys(part.pair for part in self.parts if part.pair))


class MemoryDraft(Draft):
    """A draft that the memory has as a translation of the term."""


class RememberedTerm(Candidate):
    """A lexicon's term that the memory has as a translation of the term."""


class Continuation(NamedTuple):
    """Text to append to what was typed: the next word with the small ones before it, or all the rest."""

    words: str
    rest: str


class Doubt(NamedTuple):
    """A given pair that the model finds unlikely when it has not been told it.

    Attributes:
        probability: That the target is right; 0 if it was not even shortlisted.
        rival, rival_probability: The target that the model would prefer.
    """

    source: str
    target: str
    probability: float
    rival: str
    rival_probability: float


@dataclass(frozen=True)
class Report:
    """How well a model ranks the seed pairs when they are held out.

    Attributes:
        seed_pairs: The number of distinct pairs learnt from.
        calibrated: Whether the scores are probabilities. If not, they only put candidates in order.
        top1: The fraction of held-out sources with an answer ranked first; None if they are too few.
        top10: The same, among the first ten.
        held_out_ranks: For each seed source, its best answer's rank from 1; None if not shortlisted.
        understated: True if these figures are only lower bounds.
        doubts: The seeds and taken pairs that are most likely wrong, the strongest doubt first.
        answerable_share: The estimated share of the open terms that have a right candidate; None if the
            scores are no probabilities, or no term is open. `top1` and `top10` assume that a term has one.
        draft_top1: The fraction of held-out sources whose first draft was exactly right; None without
            drafts, or if the sources are too few.
        unmeasured: The seed sources that an update has learnt from without a held-out rank.
    """

    seed_pairs: int
    calibrated: bool
    top1: float | None = None
    top10: float | None = None
    held_out_ranks: Mapping[str, int | None] = field(default_factory=dict)
    understated: bool = False
    doubts: Sequence[Doubt] = ()
    answerable_share: float | None = None
    draft_top1: float | None = None
    unmeasured: Sequence[str] = ()

    @property
    def seed_sources(self) -> set[str]:
        return {*self.held_out_ranks, *self.unmeasured}


class Update(NamedTuple):
    """A model that has learnt the latest decisions, and the source terms whose candidates it has changed."""

    model: "Model"
    changed: frozenset[str]


class Model(ABC):
    """A trained ranker. It never changes, so threads may share it."""

    method: ClassVar[str]
    report: Report

    @classmethod
    @abstractmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        """Train on a task, calling `progress` with the fraction done and a label."""

    def updated(self, task: Task, method: Method) -> Update | None:
        """See `update`. The task is tidied."""
        return None

    def suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        """Up to `top` candidates for each term, best first, whichever other terms are asked for."""
        require_list(terms, "terms")
        return self._suggest(terms, top) if top > 0 else [[] for _ in terms]

    def suggest_each(self, terms: Sequence[str], top: int) -> Iterator[list[Candidate]]:
        """The same lists one after the other, for more terms than should be held in memory at once."""
        for block in batches(terms, TERMS_AT_ONCE):
            yield from self.suggest(block, top)

    @abstractmethod
    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        """`suggest`, for a `top` of 1 or more."""

    @abstractmethod
    def explain(self, source: str, target: str) -> list[Pair]:
        """The parts of two terms that match, as they are written there, in the source's order."""

    def next_words(self, source: str, typed: str, top: int = 5) -> list[Continuation]:
        """How a translation that starts with `typed` may go on, best first. It needs drafts."""
        return []

    def prepare(self) -> None:  # noqa: B027 - most models have nothing to prepare
        """Do now what the first `suggest` or `next_words` would otherwise wait for."""

    def contradiction(self, source: str, target: str) -> "Contradiction | None":
        """The parts in which two terms say different things. Only the default method learns contrasts."""
        from termloom_models.contradictions import ContradictionFinder

        return ContradictionFinder(UNKNOWN_LANGUAGES).find(source, target)

    @abstractmethod
    def state(self) -> tuple[archive.Manifest, Arrays]:
        """All that `restore` needs besides the report, as JSON values and arrays."""

    @classmethod
    @abstractmethod
    def restore(cls, report: Report, manifest: archive.Manifest, arrays: Arrays) -> Self:
        """The inverse of `state`."""

    def labelled_state(self) -> tuple[archive.Manifest, Arrays]:
        """The state with the method and the report, for `restored`."""
        manifest, arrays = self.state()
        return {"method": self.method, "report": vars(self.report), **manifest}, arrays

    def save(self, file: archive.File) -> None:
        """Write the model to a path or a binary file, for `load`."""
        archive.write(file, *self.labelled_state())


def fit(
    task: Task, progress: Progress | None = None, *, method: Method | str = "default", drafts: bool = False
) -> Model:
    """Train a model, or raise a TrainingError that says why not. Drafts and a memory need no targets."""
    method = Method(method) if isinstance(method, str) else method
    progress = progress or (lambda fraction, label: None)
    if task.memory is not None:
        from termloom_models.memories.model import MemoryModel

        return MemoryModel.fit(task.tidied(), method, progress, drafts)
    if drafts:
        if len(task.targets) == 0 and len(task.seeds) == 0 and not (task.outside_drafts or task.phrases):
            raise TrainingError(
                "Drafts are made from known pairs, and there are none. Add some pairs or target terms."
            )
        return _model_class(DRAFTING).fit(task.tidied(), method, progress)
    if method.needs_corpora and task.corpora is None:
        raise TrainingError(f"The method {method} compares contexts, and needs a corpus in each language.")
    if task.corpora and task.bridge:
        from termloom_models.corpora.bridge import check_bridge

        check_bridge(list(task.bridge), task.corpora)
    for side, terms in ("source", task.sources), ("target", task.targets):
        if len(terms) == 0:
            raise TrainingError(f"The {side} lexicon is empty. Add some {side} terms, then train again.")
    return _model_class(method.kind).fit(task.tidied(), method, progress)


def update(model: Model, task: Task, *, method: Method | str = "default") -> Update | None:
    """Bring a model up to date with the task as it is now, in a fraction of the time that `fit` takes.

    The model itself stays as it is, and `method` is the one that it was fitted with. None means that it
    takes `fit`: the method has no updates, or the task has changed too much.
    """
    return model.updated(task.tidied(), Method(method) if isinstance(method, str) else method)


def load(file: archive.File) -> Model:
    """Read what `Model.save` wrote, or raise a ModelFormatError."""
    return restored(*archive.read(file))


def restored(manifest: archive.Manifest, arrays: Arrays) -> Model:
    """The inverse of `Model.labelled_state`."""
    with archive.reading():
        method = manifest["method"]
        if method not in (*METHODS, DRAFTING, MEMORY):
            raise ModelFormatError(f'The model uses the unknown method "{method}". Train the model again.')
        report = Report(**manifest["report"])
        doubts = tuple(Doubt(*doubt) for doubt in report.doubts)
        report = replace(report, doubts=doubts, unmeasured=tuple(report.unmeasured))
        return _model_class(method).restore(report, manifest, arrays)


def _model_class(method: str) -> type[Model]:
    if method == DRAFTING:
        from termloom_models.drafting.model import DraftingModel

        return DraftingModel
    if method == MEMORY:
        from termloom_models.memories.model import MemoryModel

        return MemoryModel
    module, _, name = METHODS[method].model_class.rpartition(".")
    model_class: type[Model] = getattr(import_module(f"termloom_models.methods.{module}"), name)
    return model_class
