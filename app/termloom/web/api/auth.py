"""API clients are known by a bearer token. Cookies never count here, so the API needs no CSRF check."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from sqlalchemy.orm import Session

from termloom.accounts import credentials, permissions
from termloom.accounts.permissions import Action
from termloom.errors import Unauthenticated
from termloom.store import Credential, CredentialKind, User
from termloom.web.access import DatabaseSession, ProjectVisit, Visit, project_access, site_access
from termloom.web.uploads import upload_route

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def token_holder(session: DatabaseSession, bearer: _Bearer) -> User:
    """For routes that only read, where any token will do."""
    return _identify(session, bearer)[1]


def _identify(session: DatabaseSession, bearer: _Bearer) -> tuple[Credential, User]:
    if bearer is None:
        raise Unauthenticated("Send a token in the header “Authorization: Bearer TOKEN”.")
    token = credentials.find(session, CredentialKind.TOKEN, bearer.credentials)
    if token is None or token.user is None:
        raise Unauthenticated("This token is unknown, or has been revoked.")
    return token, token.user


def _holder_of_token_for(action: Action | None) -> Callable[..., User]:
    def holder(request: Request, session: DatabaseSession, bearer: _Bearer) -> User:
        token, user = _identify(session, bearer)
        permissions.require_of_token(token, action, request.method)
        return user

    return holder


def _site(action: Action | None) -> Callable[..., Visit]:
    return site_access(_holder_of_token_for(action), action)


def _project(action: Action) -> Callable[..., ProjectVisit]:
    return project_access(_holder_of_token_for(action), action)


def _check_manager(request: Request, session: Session) -> None:
    scheme, secret = get_authorization_scheme_param(request.headers.get("authorization"))
    bearer = HTTPAuthorizationCredentials(scheme=scheme, credentials=secret) if secret else None
    user = _holder_of_token_for(Action.MANAGE)(request, session, bearer)
    permissions.project_for(session, user, Action.MANAGE, request.path_params["slug"])


ManagersUpload = upload_route(_check_manager)

Anyone = Annotated[Visit, Depends(_site(None))]
Admin = Annotated[Visit, Depends(_site(Action.ADMINISTER))]
Viewer = Annotated[ProjectVisit, Depends(_project(Action.VIEW))]
Annotator = Annotated[ProjectVisit, Depends(_project(Action.ANNOTATE))]
Editor = Annotated[ProjectVisit, Depends(_project(Action.EDIT_TERMS))]
Reviewer = Annotated[ProjectVisit, Depends(_project(Action.REVIEW))]
Manager = Annotated[ProjectVisit, Depends(_project(Action.MANAGE))]
ProjectCreator = Annotated[ProjectVisit, Depends(_project(Action.ADMINISTER))]
Deleter = Annotated[ProjectVisit, Depends(_project(Action.DELETE))]
