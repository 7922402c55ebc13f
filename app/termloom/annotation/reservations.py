"""Keep the terms that a person is looking at from being given to anyone else."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import and_, bindparam, delete, insert, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.store import Concept, Project, Reservation, User, now

RESERVED_FOR = timedelta(minutes=10)

# A statement with one of these conditions is run with `parameters`.
OWN = and_(Reservation.project_id == bindparam("project"), Reservation.user_id == bindparam("user"))
BY_OTHERS = and_(
    Reservation.project_id + 0 == bindparam("project"),
    Reservation.user_id != bindparam("user"),
    Reservation.expires_at > bindparam("now"),
)

_RELEASE = delete(Reservation).where(OWN)
_RESERVE = insert(Reservation)


def parameters(project: Project, user: User) -> dict[str, object]:
    return {"project": project.id, "user": user.id, "now": now()}


def reserve(session: Session, project: Project, user: User, concept_ids: Sequence[int]) -> None:
    """In place of what the person had. The caller holds the project's lock, and commits."""
    session.connection().execute(_RELEASE, parameters(project, user))
    if concept_ids:
        shared = {"project_id": project.id, "user_id": user.id, "expires_at": now() + RESERVED_FOR}
        session.connection().execute(_RESERVE, [shared | {"concept_id": id} for id in concept_ids])


def hold(session: Session, project: Project, user: User, concept: Concept) -> User | None:
    """Reserve a term that the person opened themselves. If someone else has it, they are returned."""
    projects.lock_for_change(session, project)
    holders = select(User).join(Reservation).where(Reservation.concept_id == concept.id, BY_OTHERS)
    holder = session.scalar(holders, parameters(project, user))
    reserve(session, project, user, [] if holder else [concept.id])
    session.commit()
    return holder


def of_others(session: Session, project: Project, user: User) -> set[int]:
    """The ids of the concepts."""
    held = select(Reservation.concept_id).filter_by(project_id=project.id).where(BY_OTHERS)
    return set(session.scalars(held, parameters(project, user)))
