"""Who is asking, about which project, and whether they may. Handlers get the answer as one argument."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from pydantic import Field
from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.decisions.review_rules import Voice
from termloom.projects.failures import explaining_deletion
from termloom.settings import Settings
from termloom.store import Project, TrainedModel, User
from termloom.store.database import MAX_CONNECTIONS
from termloom.training.serving import Suggester, live_model

MAX_INTEGER = 2**31 - 1
# The rest is for what takes a second connection for a moment, such as asking whether a worker is alive.
REQUESTS_AT_ONCE = MAX_CONNECTIONS - 5

Id = Annotated[int, Field(ge=1, le=MAX_INTEGER)]
Version = Annotated[int, Field(ge=0, le=MAX_INTEGER)]
RowId = Annotated[int, Path(ge=1, le=MAX_INTEGER)]
Offset = Annotated[int, Query(ge=0, le=MAX_INTEGER)]


async def _within_limit(request: Request) -> AsyncIterator[None]:
    """Requests wait here, holding no thread. In the pool they would take the threads that others need."""
    async with request.app.state.request_limit:
        yield


def _session(
    request: Request, _: Annotated[None, Depends(_within_limit, scope="function")]
) -> Iterator[Session]:
    slug = request.path_params.get("slug")
    with (
        request.app.state.database.session() as session,
        explaining_deletion(session, Project.slug == slug) if slug else nullcontext(),
    ):
        yield session


# It ends before the answer is sent, so a slow client holds no connection.
DatabaseSession = Annotated[Session, Depends(_session, scope="function")]


@dataclass(frozen=True)
class Visit:
    request: Request
    session: Session
    user: User

    @property
    def settings(self) -> Settings:
        settings: Settings = self.request.app.state.settings
        return settings


@dataclass(frozen=True)
class ProjectVisit(Visit):
    project: Project

    def may(self, action: Action) -> bool:
        return permissions.may(self.user, action, self.project)

    def may_now(self, action: Action) -> bool:
        return permissions.may_now(self.user, action, self.project)

    def require(self, action: Action) -> None:
        """For what depends on the request's content. The route's own guard has been passed already."""
        permissions.require(self.user, action, self.project)

    @property
    def live_model(self) -> TrainedModel | None:
        return live_model(self.session, self.project)

    @property
    def suggester(self) -> Suggester:
        suggester: Suggester = self.request.app.state.suggester
        return suggester

    @property
    def voice(self) -> Voice:
        return Voice.REVIEWER if self.may(Action.REVIEW) else Voice.ANNOTATOR

    @property
    def blind_reader(self) -> User | None:
        """The user, unless they may read the whole log with the others' unsettled blind answers."""
        return self.user if self.voice is Voice.ANNOTATOR else None


def site_access(identify: Callable[..., User], action: Action | None = None) -> Callable[..., Visit]:
    def visit(request: Request, session: DatabaseSession, user: Annotated[User, Depends(identify)]) -> Visit:
        if action:
            permissions.require(user, action)
        return Visit(request, session, user)

    return visit


def project_access(identify: Callable[..., User], action: Action) -> Callable[..., ProjectVisit]:
    def visit(
        slug: str, request: Request, session: DatabaseSession, user: Annotated[User, Depends(identify)]
    ) -> ProjectVisit:
        return ProjectVisit(request, session, user, permissions.project_for(session, user, action, slug))

    return visit
