"""Who works on a project, and in what role."""

from collections.abc import Sequence

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session, contains_eager

from termloom import projects
from termloom.accounts import permissions, users
from termloom.accounts.permissions import Action
from termloom.errors import Conflict, NotFound
from termloom.projects import termbase
from termloom.store import Membership, Project, ProjectRole, Reservation, User


def listing(project: Project) -> Select[Membership]:
    return (
        select(Membership)
        .filter_by(project_id=project.id)
        .join(Membership.user)
        .options(contains_eager(Membership.user))
        .order_by(User.active.desc(), User.login)
    )


def visible_projects(user: User) -> Select[Project]:
    return projects.listing().where(permissions.visible_to(user))


def visible_languages(user: User, project: Project) -> Select[Project]:
    return termbase.listing(project).where(permissions.visible_to(user))


def projects_of(session: Session, user: User) -> Sequence[Project]:
    return session.scalars(visible_projects(user)).all()


def of(session: Session, project: Project) -> Sequence[Membership]:
    return session.scalars(listing(project)).all()


def add(session: Session, project: Project, user: User, role: ProjectRole) -> Membership:
    """Refuses a member, since whoever adds them has not seen the role that they would lose."""
    users.lock(session, user)
    if membership := _find(project, user):
        refusal = f"{user.name} is already a member, and keeps the role “{membership.role}”."
        session.rollback()
        raise Conflict(f"{refusal} You can change it in the list.")
    return set_role(session, project, user, role)


def set_role(session: Session, project: Project, user: User, role: ProjectRole) -> Membership:
    """Add a member, or give one another role."""
    users.lock(session, user)
    membership = _find(project, user)
    if membership is None:
        if not user.active:
            session.rollback()
            raise Conflict(f"{user.name} is deactivated. A site admin can reactivate them.")
        membership = Membership(project_id=project.id)
        user.memberships.append(membership)
    membership.role = role
    _commit(session, project, user)
    return membership


def remove(session: Session, project: Project, user: User) -> None:
    """Their decisions and comments stay."""
    users.lock(session, user)
    membership = _find(project, user)
    if membership is None:
        session.rollback()
        raise NotFound(f"{user.name} is not a member of this project.")
    user.memberships.remove(membership)
    _commit(session, project, user)


def _find(project: Project, user: User) -> Membership | None:
    return next((each for each in user.memberships if each.project_id == project.id), None)


def _commit(session: Session, project: Project, user: User) -> None:
    if not permissions.may(user, Action.ANNOTATE, project):
        session.execute(delete(Reservation).filter_by(project_id=project.id, user_id=user.id))
    session.commit()
