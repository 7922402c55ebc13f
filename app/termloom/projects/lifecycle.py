"""Create, change and remove projects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from anyascii import anyascii
from sqlalchemy import Select, bindparam, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.formats import clean_term, language_name, language_tag
from termloom.store import Concept, Membership, Project, Side, State, User
from termloom.store.visibility import WITH_PENDING, count_visible

MAX_SLUG_LENGTH = 60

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
