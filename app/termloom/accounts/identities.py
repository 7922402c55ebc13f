"""Tie people at a provider of single sign-on to users.

Only the issuer and the subject identify someone. Many providers let people choose their name or address, so
a name that matches a user's proves nothing.
"""

from dataclasses import dataclass

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from termloom.accounts import users
from termloom.errors import Conflict, Forbidden
from termloom.store import Credential, CredentialKind, Identity, User


@dataclass(frozen=True)
class Person:
    """Someone for whom the provider has vouched."""

    issuer: str
    subject: str
    name: str


def sign_in(session: Session, person: Person) -> User:
    """A newcomer gets an account with no password and no role."""
    user = _user_of(session, person) or _welcome(session, person)
    if not user.active:
        raise Forbidden(users.DEACTIVATED)
    return user


def connect(session: Session, user: User, person: Person) -> None:
    """For a user who has proved to be both."""
    session.add(Identity(issuer=person.issuer, subject=person.subject, user_id=user.id))
    try:
        session.commit()
    except IntegrityError:
        session.rollback()
        if _user_of(session, person) is not user:
            raise Conflict(
                "You already sign in to another account that way. A site admin can disconnect it."
            ) from None


def disconnect(session: Session, user: User) -> None:
    """Also ends the user's logins, which may have come that way."""
    if not user.active:
        raise Conflict(f"{user.name} is deactivated, and could then come back as a newcomer.")
    session.execute(delete(Identity).filter_by(user_id=user.id))
    session.execute(delete(Credential).filter_by(user_id=user.id, kind=CredentialKind.LOGIN))
    session.commit()


def _user_of(session: Session, person: Person) -> User | None:
    identity = session.get(Identity, (person.issuer, person.subject))
    return identity.user if identity else None


def _welcome(session: Session, person: Person) -> User:
    user = users.unsaved(person.name[: users.MAX_NAME_LENGTH], None)
    user.identities.append(Identity(issuer=person.issuer, subject=person.subject))
    try:
        return users.save(session, user)
    except Conflict as taken:
        # They may have arrived twice at once.
        if first := _user_of(session, person):
            return first
        raise Conflict(
            f"{taken} If that is you, log in with your password and connect single sign-on on your account "
            "page. If not, ask for an invitation, choose another name, and connect that account."
        ) from None
