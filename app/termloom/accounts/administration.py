"""What site admins do to accounts: make admins, deactivate people, and hand out links to a new password."""

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from termloom.accounts import credentials, users
from termloom.errors import Conflict, NotFound
from termloom.store import Credential, CredentialKind, Invitation, Reservation, User

_LINK_GONE = "This link was used or has expired. Ask a site admin for a new one."


def set_admin(session: Session, user: User, is_admin: bool) -> None:
    if not is_admin:
        _keep_an_admin_besides(session, user)
    session.execute(update(User).filter_by(id=user.id).values(is_admin=is_admin))
    session.commit()


def set_active(session: Session, user: User, active: bool) -> None:
    """Work and roles stay. Logins, tokens and links go for good, since they may be in the wrong hands."""
    if not active:
        _keep_an_admin_besides(session, user)
        session.execute(delete(Credential).filter_by(user_id=user.id))
        session.execute(delete(Invitation).filter_by(inviter_id=user.id))
        session.execute(delete(Reservation).filter_by(user_id=user.id))
    session.execute(update(User).filter_by(id=user.id).values(active=active))
    session.commit()


def issue_reset_link(session: Session, user: User) -> str:
    """The link's secret. An earlier link stops working, and the password holds until this one is used."""
    session.execute(delete(Credential).filter_by(user_id=user.id, kind=CredentialKind.RESET))
    return credentials.issue(session, CredentialKind.RESET, user)


def reset_link_holder(session: Session, secret: str) -> User:
    if user := credentials.holder(session, CredentialKind.RESET, secret):
        return user
    raise NotFound(_LINK_GONE)


def reset_password(session: Session, secret: str, password: str) -> User:
    user = reset_link_holder(session, secret)
    users.check_password(password)
    # Of two requests at once, only one gets the row.
    link = delete(Credential).filter_by(digest=credentials.digest(secret)).returning(Credential.id)
    if not session.scalars(link).all():
        raise NotFound(_LINK_GONE)
    users.set_password(session, user, password)
    return user


def _keep_an_admin_besides(session: Session, user: User) -> None:
    # The update locks their rows, so that two admins cannot each remove the other at once.
    admins = update(User).where(User.is_admin, User.active).values(is_admin=True).returning(User.id)
    if session.scalars(admins).all() == [user.id]:
        session.rollback()
        raise Conflict(f"{user.name} is the last active site admin. Make someone else one first.")
