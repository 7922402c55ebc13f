"""Logging in and out, and the first admin."""

import re
from datetime import timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from termloom.accounts import credentials, users
from termloom.store import CredentialKind, User
from termloom.web.access import DatabaseSession
from termloom.web.pages.auth import LOGIN_COOKIE
from termloom.web.pages.rendering import Text, redirect, render_anonymous, set_cookie

router = APIRouter()


@router.get("/login")
def login_form(request: Request, session: DatabaseSession, next: str = "/") -> Response:
    return render_anonymous(request, "login.html", next=next, has_admin=users.has_admin(session))


@router.post("/login")
def log_in(
    request: Request, session: DatabaseSession, name: Text = "", password: Text = "", next: Text = "/"
) -> Response:
    # Only a path of this site: "//host" and "/\host" would lead away from it.
    is_local = re.fullmatch(r"/(?![/\\])[!-~]*", next)
    return start_login(
        request, session, users.authenticate(session, name, password), next if is_local else "/"
    )


@router.post("/logout")
def log_out(request: Request, session: DatabaseSession) -> Response:
    credentials.log_out(session, request.cookies.get(LOGIN_COOKIE, ""))
    response = redirect(request, "/login")
    set_cookie(request, response, LOGIN_COOKIE, "", timedelta())
    return response


@router.get("/setup/{secret}")
def setup_form(request: Request, session: DatabaseSession, secret: str) -> Response:
    users.check_setup_link(session, secret)
    return render_anonymous(request, "setup.html")


@router.post("/setup/{secret}")
def set_up(
    request: Request, session: DatabaseSession, secret: str, name: Text = "", password: Text = ""
) -> Response:
    return start_login(request, session, users.create_first_admin(session, secret, name, password), "/")


def start_login(request: Request, session: Session, user: User, path: str, notice: str = "") -> Response:
    response = redirect(request, path, notice)
    secret = credentials.issue(session, CredentialKind.LOGIN, user)
    set_cookie(request, response, LOGIN_COOKIE, secret, credentials.LIFETIMES[CredentialKind.LOGIN])
    return response
