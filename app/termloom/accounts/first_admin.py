"""The one-time link with which a site that has no admin gets its first."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from termloom.accounts import credentials, users
from termloom.errors import Conflict, NotFound
from termloom.store import Credential, CredentialKind, User


def issue_link(session: Session) -> str | None:
    """The link's secret, or None if there is an admin."""
    return None if users.has_admin(session) else credentials.issue(session, CredentialKind.SETUP, None)


def check_link(session: Session, secret: str) -> None:
    if users.has_admin(session) or not credentials.find(session, CredentialKind.SETUP, secret):
        raise NotFound("This link was used or has expired. Log in, or restart Termloom to get a new link.")


def create(session: Session, secret: str, name: str, password: str) -> User:
    check_link(session, secret)
    links = delete(Credential).filter_by(kind=CredentialKind.SETUP).returning(Credential.id)
    if not session.scalars(links).all():
        raise Conflict("Someone has just used this link.")
    return users.create(session, name, password, is_admin=True)
