from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.base import Base, Created, Id


class User(Base):
    __tablename__ = "users"

    id: Mapped[Id]
    name: Mapped[str]
    # The name in lower case, so that "Ana" and "ana" are one person.
    login: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class CredentialKind(StrEnum):
    LOGIN = "login"
    TOKEN = "token"
    SETUP = "setup"


class Credential(Base):
    """A secret that was handed out: a browser's login, an API token or a one-time link."""

    __tablename__ = "credentials"

    id: Mapped[Id]
    kind: Mapped[CredentialKind]
    digest: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None]

    user: Mapped[User | None] = relationship(lazy="joined")


class FailedLogin(Base):
    __tablename__ = "failed_logins"

    id: Mapped[Id]
    login: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]
