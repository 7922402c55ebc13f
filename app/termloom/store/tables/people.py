from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, ProjectId
from termloom.store.tables.projects import Project


class User(Base):
    __tablename__ = "users"

    id: Mapped[Id]
    name: Mapped[str]
    # The name in lower case, so that "Ana" and "ana" are one person.
    login: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    active: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[Created]

    memberships: Mapped[list["Membership"]] = relationship(
        back_populates="user", cascade="all, delete-orphan", order_by="Membership.project_id"
    )
    identities: Mapped[list["Identity"]] = relationship(back_populates="user")


class Identity(Base):
    """Who a user is at a provider of single sign-on."""

    __tablename__ = "identities"

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)

    user: Mapped[User] = relationship(back_populates="identities")


class ProjectRole(StrEnum):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    MANAGER = "manager"

    def includes(self, other: "ProjectRole") -> bool:
        ladder = list(ProjectRole)
        return ladder.index(self) >= ladder.index(other)


class Membership(Base):
    __tablename__ = "memberships"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    role: Mapped[ProjectRole]

    project: Mapped[Project] = relationship()
    user: Mapped[User] = relationship(back_populates="memberships")


class Invitation(Base):
    """A one-time link that gives its holder a role in a project."""

    __tablename__ = "invitations"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    project_id: Mapped[ProjectId]
    role: Mapped[ProjectRole]
    label: Mapped[str]
    inviter_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    expires_at: Mapped[datetime]

    project: Mapped[Project] = relationship()
    inviter: Mapped[User | None] = relationship()


class CredentialKind(StrEnum):
    LOGIN = "login"
    TOKEN = "token"
    SETUP = "setup"
    RESET = "reset"


class Credential(Base):
    """A secret that was handed out: a browser's login, an API token or a one-time link."""

    __tablename__ = "credentials"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    kind: Mapped[CredentialKind]
    digest: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str] = mapped_column(default="")
    read_only: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None]

    user: Mapped[User | None] = relationship(lazy="joined")


class FailedLogin(Base):
    __tablename__ = "failed_logins"

    id: Mapped[Id]
    login: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]
