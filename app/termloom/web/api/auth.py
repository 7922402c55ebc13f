"""API clients are known by a bearer token. Cookies never count here, so the API needs no CSRF check."""

from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from termloom.accounts import credentials
from termloom.accounts.permissions import Action
from termloom.errors import Unauthenticated
from termloom.store import CredentialKind, User
from termloom.web.access import DatabaseSession, ProjectVisit, Visit, project_access, site_access

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def token_holder(session: DatabaseSession, bearer: _Bearer) -> User:
    if bearer is None:
        raise Unauthenticated("Send a token in the header “Authorization: Bearer TOKEN”.")
    if user := credentials.holder(session, CredentialKind.TOKEN, bearer.credentials):
        return user
    raise Unauthenticated("This token is unknown, or has been revoked.")


Anyone = Annotated[Visit, Depends(site_access(token_holder))]
Admin = Annotated[Visit, Depends(site_access(token_holder, Action.ADMINISTER))]
Viewer = Annotated[ProjectVisit, Depends(project_access(token_holder, Action.VIEW))]
Annotator = Annotated[ProjectVisit, Depends(project_access(token_holder, Action.ANNOTATE))]
Reviewer = Annotated[ProjectVisit, Depends(project_access(token_holder, Action.REVIEW))]
Manager = Annotated[ProjectVisit, Depends(project_access(token_holder, Action.MANAGE))]
