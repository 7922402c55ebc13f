"""Background work and what it produces."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.project_settings import Values
from termloom.store.tables.base import FRESH_IDS, Base, ConceptId, Created, Id, Json, ProjectId
from termloom.store.tables.lexicon import Side


class JobKind(StrEnum):
    IMPORT = "import"
    TRAIN = "train"
    EXTRACT = "extract"
    FETCH = "fetch"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Extent(StrEnum):
    """How much a training does."""

    FULL = "full"
    # The live model learns what is new. Where that turns out not to be enough, the run becomes a full one.
    UPDATE = "update"
    # No run of its own: see `training.quick_ranking`.
    QUICK = "quick"


class Job(Base):
    """A request to the worker. It is committed together with its cause, so it cannot get lost."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "project_id", "kind", "id"), FRESH_IDS)

    id: Mapped[Id]
    workflow_id: Mapped[str] = mapped_column(default=lambda: uuid4().hex)
    project_id: Mapped[ProjectId]
    kind: Mapped[JobKind]
    reason: Mapped[str] = mapped_column(default="")
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED, index=True)
    progress: Mapped[float] = mapped_column(default=0.0)
    stage: Mapped[str] = mapped_column(default="Waiting for the worker")
    error: Mapped[str | None]
    created_at: Mapped[Created]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    # How far the project had got when the job started.
    revision: Mapped[int] = mapped_column(default=0)
    # Set when a kept model is to go live in place of a new one. Such a job waits in line with the
    # trainings, so that only one thing at a time changes a project's models.
    chosen_model_id: Mapped[int | None]
    extent: Mapped[Extent] = mapped_column(default=Extent.FULL, server_default=Extent.FULL.value)

    model: Mapped["TrainedModel | None"] = relationship(back_populates="job", passive_deletes=True)

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED

    @property
    def is_update(self) -> bool:
        return self.extent is Extent.UPDATE

    @property
    def seconds(self) -> float | None:
        if self.started_at and self.finished_at:
            return (self.finished_at - self.started_at).total_seconds()
        return None


class FileRole(StrEnum):
    """What an uploaded file is taken as."""

    SOURCE = "source"
    TARGET = "target"
    SEED = "seed"
    SOURCE_CORPUS = "source-corpus"
    TARGET_CORPUS = "target-corpus"
    BRIDGE = "bridge"
    MEMORY = "memory"

    @classmethod
    def corpus_of(cls, side: Side) -> "FileRole":
        return cls(f"{side}-corpus")

    @property
    def holds_terms(self) -> bool:
        return self in (FileRole.SOURCE, FileRole.TARGET, FileRole.SEED)

    @property
    def is_corpus(self) -> bool:
        return self in (FileRole.SOURCE_CORPUS, FileRole.TARGET_CORPUS)

    @property
    def is_bilingual(self) -> bool:
        return self in (FileRole.SEED, FileRole.BRIDGE, FileRole.MEMORY)

    @property
    def side(self) -> Side:
        """Of a file in one language."""
        return Side(self.removesuffix("-corpus"))

    @property
    def side_of_ids(self) -> Side:
        """Of a lexicon or a seed list."""
        return Side.SOURCE if self is FileRole.SEED else self.side

    @property
    def unit(self) -> str:
        """What its entries are."""
        if self is FileRole.MEMORY:
            return "segment"
        return "word" if self.is_corpus else "pair" if self.is_bilingual else "concept"


# The files that may change the source lexicon.
SOURCE_ROLES = FileRole.SOURCE, FileRole.SEED


class Import(Base):
    __tablename__ = "imports"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    role: Mapped[FileRole]
    file_name: Mapped[str]
    file_id: Mapped[int | None] = mapped_column(ForeignKey("files.id", ondelete="SET NULL"))
    # The parsed file; or, while the import is being finished, what is left to do.
    staged_file_id: Mapped[int | None]
    # The last stored concept that is up to date with it; None once all are. See `imports.finishing`.
    finished_up_to: Mapped[int | None]
    options: Mapped[Json]
    # The terms come from a corpus or a memory, and not from a person's file.
    extracted: Mapped[bool] = mapped_column(default=False)
    # None until the preview is confirmed.
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), unique=True)
    report: Mapped[Json | None]
    # The project's revision that made this import's rows visible; None before that, and once taken back.
    revision: Mapped[int | None] = mapped_column(index=True)
    created_at: Mapped[Created]
    taken_back_at: Mapped[datetime | None]

    job: Mapped[Job | None] = relationship(lazy="joined")


class TrainedModel(Base):
    __tablename__ = "models"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), unique=True)
    # None once the file has been pruned.
    file_id: Mapped[int | None] = mapped_column(ForeignKey("files.id", ondelete="SET NULL"))
    # A label for people to read.
    method: Mapped[str]
    # Its `ProjectSettings.method_values`. Those of a model from 0.1.0 lack what its label did not tell.
    trained_with: Mapped[Json] = mapped_column(default=dict)
    seed_pairs: Mapped[int]
    # Its scores are probabilities.
    calibrated: Mapped[bool]
    top1: Mapped[float | None]
    top10: Mapped[float | None]
    # The two figures are only lower bounds.
    understated: Mapped[bool]
    # Of the terms that were open at its training, the estimated share that have a right candidate.
    answerable_share: Mapped[float | None]
    # The share of held-out seeds whose first draft was exactly right.
    draft_top1: Mapped[float | None]

    # It did not go live when it was made, being clearly worse than the live model.
    held_back: Mapped[bool] = mapped_column(default=False)
    # How it did against the model then live, as `training.comparing.ModelComparison` has it.
    comparison: Mapped[Json | None]
    # If it did clearly worse, by how much, and what came of that.
    remark: Mapped[str | None]
    # What later models are compared with, as `training.comparing.HeldOutRanks` has it. Pruned with the file.
    record: Mapped[Json | None] = mapped_column(deferred=True)

    job: Mapped[Job] = relationship(back_populates="model")

    @property
    def kept(self) -> bool:
        """Whether it can be made live."""
        return self.file_id is not None and self.job.state is JobState.DONE

    @property
    def finds_few_answers(self) -> bool:
        """Hardly any open term has its translation in the lexicon, so the ranking's accuracy says little."""
        return self.answerable_share is not None and self.answerable_share < 0.02

    @property
    def has_drafts(self) -> bool:
        return bool(self.trained_with.get("drafts"))

    def has_method(self, values: Values) -> bool:
        """Whether these settings give its method, with the same options."""
        return self.trained_with.items() <= values.items()


class Shortlist(Base):
    """A model's best candidates for one source concept. One row, since they are written and read together."""

    __tablename__ = "shortlists"

    model_id: Mapped[int] = mapped_column(ForeignKey("models.id", ondelete="CASCADE"), primary_key=True)
    concept_id: Mapped[ConceptId] = mapped_column(primary_key=True, index=True)
    # The spelling that was ranked: after a correction the list no longer applies.
    source_text: Mapped[str]
    best_score: Mapped[float | None]
    # Its place among the open terms when the most instructive come first.
    teaching_place: Mapped[int | None]
    # Best first, each with the fields of `candidates.ranking.Ranked`.
    candidates: Mapped[list[Any]] = mapped_column(JSON)
    # Ids of translated concepts that resemble this one.
    similar: Mapped[list[int]] = mapped_column(JSON)
