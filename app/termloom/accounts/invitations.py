"""One-time links into a project.

A link names no account. Its holder makes a new one, or joins with the one that they are logged in to, so a
manager cannot use a link to become someone else.
"""

from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from termloom.accounts import credentials, members, permissions, users
from termloom.accounts.permissions import Action
from termloom.errors import Conflict, NotFound
from termloom.formats import clean_term
from termloom.store import Invitation, Membership, Project, ProjectRole, User, now

LIFETIME = timedelta(days=7)

_GONE = "This invitation was used or withdrawn, or has expired. Ask for a new one."


def issue(
    session: Session, project: Project, role: ProjectRole, inviter: User | None, label: str = ""
) -> tuple[Invitation, str]:
    """The invitation, and the secret of its link. On the command line there is no inviter."""
    secret = credentials.new_secret()
    invitation = Invitation(
        digest=credentials.digest(secret),
        project=project,
        role=role,
        label=clean_term(label),
        inviter=inviter,
        expires_at=now() + LIFETIME,
    )
    session.add(invitation)
    session.execute(delete(Invitation).where(Invitation.expires_at < now()))
    session.commit()
    return invitation, secret


def pending(session: Session, project: Project) -> list[Invitation]:
    return _valid(session, Invitation.project_id == project.id)


def with_secret(session: Session, secret: str) -> Invitation:
    if found := _valid(session, Invitation.digest == credentials.digest(secret)):
        return found[0]
    raise NotFound(_GONE)


def withdraw(session: Session, project: Project, invitation_id: int) -> None:
    _take(session, project, invitation_id)
    session.commit()


def sign_up(session: Session, invitation: Invitation, name: str, password: str) -> User:
    """If the name is taken or the password too short, the link stays good for another try."""
    user = users.unsaved(name, password)
    user.memberships.append(Membership(project_id=invitation.project_id, role=invitation.role))
    _take(session, invitation.project, invitation.id)
    return users.save(session, user)


def join(session: Session, invitation: Invitation, user: User) -> None:
    project, role = invitation.project, invitation.role
    if permissions.has_role(user, role, project):
        raise Conflict("You already have this role or a higher one. The link stays good for someone else.")
    _take(session, project, invitation.id)
    members.set_role(session, project, user, role)


def _valid(session: Session, condition: ColumnElement[bool]) -> list[Invitation]:
    """A link is only as good as its maker, or a manager who was removed could come back through their own."""
    unexpired = select(Invitation).where(condition, Invitation.expires_at > now()).order_by(Invitation.id)
    return [
        each
        for each in session.scalars(unexpired).all()
        if each.inviter is None or permissions.may(each.inviter, Action.MANAGE, each.project)
    ]


def _take(session: Session, project: Project, invitation_id: int) -> None:
    """Of two requests at once, only one gets the row. The caller commits."""
    taken = delete(Invitation).filter_by(id=invitation_id, project_id=project.id).returning(Invitation.id)
    if not session.scalars(taken).all():
        session.rollback()
        raise NotFound(_GONE)
