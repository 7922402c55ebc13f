"""Create, change and remove projects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

from anyascii import anyascii
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Select, bindparam, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.formats import clean_term, language_name, language_tag
from termloom.store import Concept, Membership, Order, Project, Side, State, User
from termloom.store.visibility import WITH_PENDING, count_visible
from termloom_models import TrainingError
from termloom_models.method import METHODS, Association, Features, Method, Reduction

MAX_SLUG_LENGTH = 60
MAX_CANDIDATES_SHOWN = 20

_NAMED = select(Project).filter_by(slug=bindparam("slug"))
# It changes nothing, but any write to the row locks it.
_LOCK = (
    update(Project)
    .filter_by(id=bindparam("project"))
    .values(revision=Project.revision)
    .returning(Project)
    .execution_options(synchronize_session=False)
)
_SOURCES = select(func.count()).select_from(Concept)
_SOURCES = _SOURCES.filter_by(project_id=bindparam("project"), side=Side.SOURCE, retired=False)
_COUNT_BY_STATE = select(*(count_visible(_SOURCES.filter_by(state=state), Concept) for state in State))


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


@dataclass(frozen=True)
class Progress:
    by_state: dict[State, int]

    @property
    def total(self) -> int:
        return sum(self.by_state.values())

    @property
    def done(self) -> int:
        return self.total - self.by_state[State.OPEN] - self.by_state[State.IN_REVIEW]


def create(session: Session, slug: str, languages: Sequence[str], name: str | None = None) -> Project:
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", slug) or len(slug) > MAX_SLUG_LENGTH:
        raise InvalidInput(
            f"A project's short name has up to {MAX_SLUG_LENGTH} lower-case letters, digits, dots, "
            "dashes and underscores, and starts with a letter or digit, like “hpo-fr”."
        )
    source, target = map(language_tag, languages)
    if source == target:
        raise InvalidInput(f"Both languages are {language_name(source)}. Choose two different ones.")
    project = Project(
        slug=slug, name=clean_term(name or "") or slug, source_language=source, target_language=target
    )
    session.add(project)
    try:
        session.commit()
    except IntegrityError:
        session.rollback()
        raise Conflict(f"There is already a project called “{slug}”.") from None
    return project


def free_slug(session: Session, name: str) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))[: MAX_SLUG_LENGTH - 6] or "project"
    used = set(session.scalars(select(Project.slug).where(Project.slug.startswith(stem))))
    slugs = [stem, *(f"{stem}-{number}" for number in range(2, len(used) + 2))]
    return next(slug for slug in slugs if slug not in used)


def named(session: Session, slug: str) -> Project:
    if project := find(session, slug):
        return project
    raise NotFound(f"There is no project called “{slug}”.")


def find(session: Session, slug: str) -> Project | None:
    return session.scalar(_NAMED, {"slug": clean_term(slug)})


def listing() -> Select[Project]:
    return select(Project).order_by(Project.archived, func.lower(Project.name), Project.id)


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


def note_major_change(project: Project) -> int:
    """Call for a new model at once. The caller holds the lock, and commits."""
    project.revision += 1
    project.major_revision = project.revision
    return project.revision


def remove(session: Session, project: Project) -> None:
    session.execute(delete(Project).filter_by(id=project.id))
    session.commit()


def progress(session: Session, project: Project) -> Progress:
    counts = session.execute(_COUNT_BY_STATE, {"project": project.id}, execution_options=WITH_PENDING)
    return Progress(dict(zip(State, counts.one(), strict=True)))


def lock(session: Session, project: Project) -> None:
    """Make other writers of this project wait until the caller commits, and read their work afresh.

    Within one transaction only the first call does anything.
    """
    project_id = project.id
    if session.info.get("lock") == (session.get_transaction(), project_id):
        return
    session.flush()
    for row in session:
        # The lock does not guard people and their roles, so reading them again would only cost time.
        if not isinstance(row, User | Membership):
            session.expire(row)
    if session.scalar(_LOCK, {"project": project_id}) is None:
        raise NotFound("This project has been deleted.")
    session.info["lock"] = session.get_transaction(), project_id


def lock_for_change(session: Session, project: Project) -> None:
    lock(session, project)
    require_active(project)


def require_active(project: Project) -> None:
    if project.archived:
        raise Conflict("This project is archived, so it cannot be changed. A manager can restore it.")
