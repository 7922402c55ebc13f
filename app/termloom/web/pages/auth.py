"""People in a browser are known by a cookie, so every form must prove that it came from our own page."""

import secrets
from functools import partial
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from termloom.accounts import credentials, permissions
from termloom.accounts.permissions import Action
from termloom.errors import Forbidden, Unauthenticated
from termloom.store import CredentialKind, User
from termloom.web.access import DatabaseSession, ProjectVisit, Visit, project_access, site_access
from termloom.web.pages.rendering import CSRF_COOKIE
from termloom.web.uploads import upload_route

LOGIN_COOKIE = "termloom_login"


def visitor(request: Request, session: DatabaseSession) -> User | None:
    return credentials.holder(session, CredentialKind.LOGIN, request.cookies.get(LOGIN_COOKIE, ""))


def logged_in(request: Request, session: DatabaseSession) -> User:
    if user := visitor(request, session):
        return user
    raise Unauthenticated("You are logged out. Log in again in another tab, then come back here.")


async def refuse_forgery(request: Request) -> None:
    if request.method in ("GET", "HEAD"):
        return
    sent = str((await request.form()).get("csrf", ""))
    expected = request.cookies.get(CSRF_COOKIE, "")
    # A page on another port or subdomain could plant the cookie, but cannot set this header.
    own_page = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if not (own_page and expected and secrets.compare_digest(sent.encode(), expected.encode())):
        raise Forbidden("This form is out of date, or came from another site. Reload the page and try again.")


def _check_sender(action: Action, request: Request, session: Session) -> None:
    permissions.project_for(session, logged_in(request, session), action, request.path_params["slug"])


ManagersUpload = upload_route(partial(_check_sender, Action.MANAGE))
AnnotatorsUpload = upload_route(partial(_check_sender, Action.ANNOTATE))

Anyone = Annotated[Visit, Depends(site_access(logged_in))]
Admin = Annotated[Visit, Depends(site_access(logged_in, Action.ADMINISTER))]
Viewer = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.VIEW))]
Annotator = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.ANNOTATE))]
Editor = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.EDIT_TERMS))]
Reviewer = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.REVIEW))]
Manager = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.MANAGE))]
ProjectCreator = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.ADMINISTER))]
Deleter = Annotated[ProjectVisit, Depends(project_access(logged_in, Action.DELETE))]
