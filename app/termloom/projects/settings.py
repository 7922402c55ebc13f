"""Change a project's settings."""

from dataclasses import fields
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy.orm import Session

from termloom.errors import InvalidInput
from termloom.formats import clean_term
from termloom.projects.lifecycle import lock, note_major_change
from termloom.store import Order, Project
from termloom_models import TrainingError
from termloom_models.method import METHODS, Association, Features, Method, Reduction

MAX_CANDIDATES_SHOWN = 20


class Changes(BaseModel):
    """Settings to change. Those left out keep their value."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    archived: bool | None = None
    candidates_shown: int | None = Field(None, ge=1, le=MAX_CANDIDATES_SHOWN)
    retrain_after_decisions: int | None = Field(None, ge=0, le=1_000_000, description="0 turns it off.")
    retrain_after_minutes: int | None = Field(None, ge=0, le=1_000_000, description="0 turns it off.")
    queue_order: Order | None = Field(None, description="For those who have not chosen their own.")
    needs_review: bool | None = Field(None, description="Whether a reviewer must approve every pair.")
    blind_percent: int | None = Field(None, ge=0, le=100, description="The share that two annotate blind.")
    method: str | None = Field(None, examples=list(METHODS))
    encoder: str | None = Field(None, description="A sentence-transformers model or folder; empty for none.")
    reduction: Reduction | None = None
    gram_schmidt: bool | None = None
    features: Features | None = None
    association: Association | Literal[""] | None = Field(None, description="Empty for the paper's pairing.")
    window: int | None = None
    dimensions: int | None = None


def change(session: Session, project: Project, changes: Changes) -> None:
    lock(session, project)
    before = method_of(project)
    try:
        for setting, value in changes.model_dump(exclude_none=True).items():
            setattr(project, setting, clean_term(value) if isinstance(value, str) else value)
        if not project.name:
            raise InvalidInput("A project needs a name.")
        method = method_of(project)
        project.encoder = method.encoder or ""
        if method != before:
            note_major_change(project)
    except (InvalidInput, TrainingError) as error:
        session.rollback()
        raise InvalidInput(str(error)) from error
    session.commit()


def method_of(project: Project) -> Method:
    options = {option.name: getattr(project, option.name) for option in fields(Method)[1:]}
    return Method(project.method, **{name: value for name, value in options.items() if value != ""})
