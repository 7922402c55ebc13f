"""Secrets that stand for a person. Only their digests are stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete, or_, select
from sqlalchemy.orm import Session, joinedload

from termloom.errors import Conflict, NotFound
from termloom.formats import clean_term
from termloom.store import Credential, CredentialKind, User, now

LIFETIMES = {
    CredentialKind.LOGIN: timedelta(days=30),
    CredentialKind.SETUP: timedelta(days=1),
    CredentialKind.RESET: timedelta(days=2),
}

_VALID = (
    select(Credential)
    .filter_by(digest=bindparam("digest"), kind=bindparam("kind"))
    .where(or_(Credential.expires_at.is_(None), Credential.expires_at > bindparam("now")))
    .options(joinedload(Credential.user).joinedload(User.memberships))
)


def issue(
    session: Session, kind: CredentialKind, user: User | None, label: str = "", *, read_only: bool = False
) -> str:
    if user and not user.active:
        session.rollback()
        raise Conflict(f"{user.name} is deactivated. Reactivate them first.")
    secret = new_secret()
    expires_at = now() + LIFETIMES[kind] if kind in LIFETIMES else None
    session.execute(delete(Credential).where(Credential.expires_at < now()))
    session.add(
        Credential(
            kind=kind,
            digest=digest(secret),
            user=user,
            label=clean_term(label),
            read_only=read_only,
            expires_at=expires_at,
        )
    )
    session.commit()
    return secret


def find(session: Session, kind: CredentialKind, secret: str) -> Credential | None:
    which = {"digest": digest(secret), "kind": kind, "now": now()}
    credential = session.scalars(_VALID, which).unique().one_or_none()
    # Deactivation deletes a person's secrets, but one may have been issued at that very moment.
    return None if credential and credential.user and not credential.user.active else credential


def holder(session: Session, kind: CredentialKind, secret: str) -> User | None:
    credential = find(session, kind, secret)
    return credential.user if credential else None


def log_out(session: Session, secret: str) -> None:
    session.execute(delete(Credential).where(Credential.digest == digest(secret)))
    session.commit()


def tokens_of(session: Session, user: User) -> Sequence[Credential]:
    return session.scalars(
        select(Credential).filter_by(user_id=user.id, kind=CredentialKind.TOKEN).order_by(Credential.id)
    ).all()


def revoke_token(session: Session, user: User, token_id: int) -> None:
    token = next((token for token in tokens_of(session, user) if token.id == token_id), None)
    if token is None:
        raise NotFound(f"{user.name} has no such token.")
    session.delete(token)
    session.commit()


def new_secret() -> str:
    return f"tl_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    # The secrets are random and long, so a fast hash is safe, unlike for passwords.
    return hashlib.sha256(secret.encode()).hexdigest()
