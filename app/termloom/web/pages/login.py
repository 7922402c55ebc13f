"""Logging in and out, and the one-time links: the first admin's, invitations and password resets."""

import re
from datetime import timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from termloom.accounts import administration, credentials, first_admin, invitations, permissions, users
from termloom.store import CredentialKind, Invitation, ProjectRole, User
from termloom.web.access import DatabaseSession
from termloom.web.pages.auth import LOGIN_COOKIE, Anyone, visitor
from termloom.web.pages.rendering import Text, redirect, render_anonymous, set_cookie

router = APIRouter()


@router.get("/login")
def login_form(request: Request, session: DatabaseSession, next: str = "/") -> Response:
    return render_anonymous(request, "login.html", next=next, has_admin=users.has_admin(session))


@router.post("/login")
def log_in(
    request: Request, session: DatabaseSession, name: Text = "", password: Text = "", next: Text = "/"
) -> Response:
    return start_login(request, session, users.authenticate(session, name, password), path_on_this_site(next))


@router.post("/logout")
def log_out(request: Request, session: DatabaseSession) -> Response:
    credentials.log_out(session, request.cookies.get(LOGIN_COOKIE, ""))
    response = redirect(request, "/login")
    set_cookie(request, response, LOGIN_COOKIE, "", timedelta())
    return response


@router.get("/setup/{secret}")
def setup_form(request: Request, session: DatabaseSession, secret: str) -> Response:
    first_admin.check_link(session, secret)
    return render_anonymous(request, "setup.html")


@router.post("/setup/{secret}")
def set_up(
    request: Request, session: DatabaseSession, secret: str, name: Text = "", password: Text = ""
) -> Response:
    return start_login(request, session, first_admin.create(session, secret, name, password), "/")


@router.get("/join/{secret}")
def invitation_form(request: Request, session: DatabaseSession, secret: str) -> Response:
    """Opening a link uses nothing up, since mail and chat programs open links to preview them."""
    invitation = invitations.with_secret(session, secret)
    user = visitor(request, session)
    has_role = user is not None and permissions.has_role(user, invitation.role, invitation.project)
    return render_anonymous(
        request, "join.html", invitation=invitation, secret=secret, visitor=user, has_role=has_role
    )


@router.post("/join/{secret}")
def sign_up(
    request: Request, session: DatabaseSession, secret: str, name: Text = "", password: Text = ""
) -> Response:
    invitation = invitations.with_secret(session, secret)
    path = _first_page(invitation)
    return start_login(request, session, invitations.sign_up(session, invitation, name, password), path)


@router.post("/join/{secret}/accept")
def join(visit: Anyone, secret: str) -> Response:
    invitation = invitations.with_secret(visit.session, secret)
    path = _first_page(invitation)
    invitations.join(visit.session, invitation, visit.user)
    return redirect(visit.request, path)


@router.get("/reset/{secret}")
def reset_form(request: Request, session: DatabaseSession, secret: str) -> Response:
    return render_anonymous(request, "reset.html", person=administration.reset_link_holder(session, secret))


@router.post("/reset/{secret}")
def reset_password(request: Request, session: DatabaseSession, secret: str, password: Text = "") -> Response:
    user = administration.reset_password(session, secret, password)
    return start_login(request, session, user, "/", "Your password has been set.")


def _first_page(invitation: Invitation) -> str:
    annotates = invitation.role is ProjectRole.ANNOTATOR
    return f"/projects/{invitation.project.slug}{'/annotate' if annotates else ''}"


def path_on_this_site(wanted: str) -> str:
    # "//host" and "/\host" would lead away from it.
    return wanted if re.fullmatch(r"/(?![/\\])[!-~]*", wanted) else "/"


def start_login(request: Request, session: Session, user: User, path: str, notice: str = "") -> Response:
    response = redirect(request, path, notice)
    secret = credentials.issue(session, CredentialKind.LOGIN, user)
    set_cookie(request, response, LOGIN_COOKIE, secret, credentials.LIFETIMES[CredentialKind.LOGIN])
    return response
