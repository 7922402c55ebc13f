"""Create people and check their passwords."""

import unicodedata
from collections.abc import Sequence
from datetime import timedelta

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from termloom.accounts import credentials
from termloom.errors import Conflict, InvalidInput, NotFound, Throttled, Unauthenticated
from termloom.formats import clean_term
from termloom.store import Credential, CredentialKind, FailedLogin, User, now

MAX_NAME_LENGTH = 80
MIN_PASSWORD_LENGTH = 8
MAX_FAILED_LOGINS = 10
LOCKOUT_MINUTES = 5

_hasher = PasswordHash.recommended()


def create(session: Session, name: str, password: str | None, *, is_admin: bool = False) -> User:
    """Without a password the user can hold API tokens, but cannot log in."""
    name = clean_term(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput(f"A user name has 1 to {MAX_NAME_LENGTH} characters.")
    password_hash = None if password is None else _hash(password)
    user = User(name=name, login=name.casefold(), password_hash=password_hash, is_admin=is_admin)
    session.add(user)
    try:
        session.commit()
    except IntegrityError:
        session.rollback()
        raise Conflict(f"There is already a user called “{name}”.") from None
    return user


def named(session: Session, name: str) -> User:
    if user := _find(session, name):
        return user
    raise NotFound(f"There is no user called “{name}”.")


def everyone(session: Session) -> Sequence[User]:
    return session.scalars(select(User).order_by(User.login)).all()


def set_password(session: Session, user: User, password: str) -> None:
    """Also ends the user's logins, since the old password may be known to someone else."""
    user.password_hash = _hash(password)
    session.execute(delete(Credential).filter_by(user_id=user.id, kind=CredentialKind.LOGIN))
    session.execute(delete(FailedLogin).filter_by(login=user.login))
    session.commit()


def authenticate(session: Session, name: str, password: str) -> User:
    login = clean_term(name).casefold()
    # The attempt counts as failed until it succeeds, so that parallel guesses are counted too.
    _count_attempt(session, login)
    user = _find(session, name)
    if user is None or user.password_hash is None:
        # Take as long as a real check, so that timing does not tell which names exist.
        _hasher.hash(password)
    elif _hasher.verify(_normalised(password), user.password_hash):
        session.execute(delete(FailedLogin).filter_by(login=login))
        session.commit()
        return user
    raise Unauthenticated("The name or the password is wrong.")


def has_admin(session: Session) -> bool:
    return session.scalar(select(User.id).where(User.is_admin).limit(1)) is not None


def check_setup_link(session: Session, secret: str) -> None:
    if has_admin(session) or not credentials.find(session, CredentialKind.SETUP, secret):
        raise NotFound("This link was used or has expired. Log in, or restart Termloom to get a new link.")


def create_first_admin(session: Session, secret: str, name: str, password: str) -> User:
    check_setup_link(session, secret)
    links = delete(Credential).filter_by(kind=CredentialKind.SETUP).returning(Credential.id)
    if not session.scalars(links).all():
        raise Conflict("Someone has just used this link.")
    return create(session, name, password, is_admin=True)


def _count_attempt(session: Session, login: str) -> None:
    cutoff = now() - timedelta(minutes=LOCKOUT_MINUTES)
    session.execute(delete(FailedLogin).where(FailedLogin.created_at < cutoff))
    if session.scalars(select(func.count()).where(FailedLogin.login == login)).one() >= MAX_FAILED_LOGINS:
        raise Throttled(f"Too many failed logins. Try again in {LOCKOUT_MINUTES} minutes.")
    session.add(FailedLogin(login=login))
    session.commit()


def _find(session: Session, name: str) -> User | None:
    return session.scalar(select(User).filter_by(login=clean_term(name).casefold()))


def _hash(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise InvalidInput(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    return _hasher.hash(_normalised(password))


def _normalised(password: str) -> str:
    # Keyboards differ in how they compose accents.
    return unicodedata.normalize("NFC", password)
