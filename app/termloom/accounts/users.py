"""Create people and check their passwords."""

import unicodedata
from collections.abc import Sequence
from datetime import timedelta

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, selectinload

from termloom.errors import Conflict, InvalidInput, NotFound, Throttled, Unauthenticated
from termloom.formats import clean_term
from termloom.store import Credential, CredentialKind, FailedLogin, Membership, User, now

MAX_NAME_LENGTH = 80
MIN_PASSWORD_LENGTH = 8
MAX_FAILED_LOGINS = 10
LOCKOUT_MINUTES = 5
DEACTIVATED = "This account has been deactivated. A site admin can reactivate it."

_hasher = PasswordHash.recommended()


def create(session: Session, name: str, password: str | None, *, is_admin: bool = False) -> User:
    """Without a password the user can hold API tokens, but cannot log in."""
    return save(session, unsaved(name, password, is_admin=is_admin))


def unsaved(name: str, password: str | None, *, is_admin: bool = False) -> User:
    name = clean_term(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput(f"A user name has 1 to {MAX_NAME_LENGTH} characters.")
    password_hash = None if password is None else _hash(password)
    return User(name=name, login=name.casefold(), password_hash=password_hash, is_admin=is_admin)


def save(session: Session, user: User) -> User:
    """Commit a new user with whatever else is pending, or roll it all back."""
    name = user.name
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


def with_id(session: Session, user_id: int) -> User:
    if user := session.get(User, user_id):
        return user
    raise NotFound("There is no such user.")


def everyone(session: Session) -> Sequence[User]:
    with_projects = selectinload(User.memberships).joinedload(Membership.project)
    return session.scalars(select(User).options(with_projects).order_by(User.active.desc(), User.login)).all()


def lock(session: Session, user: User) -> None:
    """Make other writers of this user wait until the caller commits, and read their work afresh."""
    session.execute(update(User).filter_by(id=user.id).values(login=User.login))
    session.expire(user)


def check_password(password: str) -> None:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise InvalidInput(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")


def set_password(session: Session, user: User, password: str) -> None:
    """Also ends the user's logins and reset links, since those may be known to someone else."""
    user.password_hash = _hash(password)
    ended = Credential.kind.in_([CredentialKind.LOGIN, CredentialKind.RESET])
    session.execute(delete(Credential).where(Credential.user_id == user.id, ended))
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
        if not user.active:
            raise Unauthenticated(DEACTIVATED)
        return user
    raise Unauthenticated("The name or the password is wrong.")


def change_password(session: Session, user: User, current: str, password: str) -> None:
    try:
        authenticate(session, user.name, current)
    except Unauthenticated:
        raise Unauthenticated("The current password is wrong.") from None
    set_password(session, user, password)


def has_way_in(user: User) -> bool:
    return bool(user.password_hash or user.identities)


def has_admin(session: Session, besides: User | None = None) -> bool:
    admins = select(User.id).where(User.is_admin, User.active)
    return any(besides is None or admin_id != besides.id for admin_id in session.scalars(admins).all())


def _count_attempt(session: Session, login: str) -> None:
    cutoff = now() - timedelta(minutes=LOCKOUT_MINUTES)
    session.execute(delete(FailedLogin).where(FailedLogin.created_at < cutoff))
    attempt = FailedLogin(login=login)
    session.add(attempt)
    # Before counting, or guesses that arrive together would not see each other.
    session.commit()
    if session.scalars(select(func.count()).where(FailedLogin.login == login)).one() > MAX_FAILED_LOGINS:
        # A refused attempt does not prolong the lock.
        session.execute(delete(FailedLogin).filter_by(id=attempt.id))
        session.commit()
        raise Throttled(f"Too many failed logins. Try again in {LOCKOUT_MINUTES} minutes.")


def _find(session: Session, name: str) -> User | None:
    return session.scalar(select(User).filter_by(login=clean_term(name).casefold()))


def _hash(password: str) -> str:
    check_password(password)
    return _hasher.hash(_normalised(password))


def _normalised(password: str) -> str:
    # Keyboards differ in how they compose accents.
    return unicodedata.normalize("NFC", password)
