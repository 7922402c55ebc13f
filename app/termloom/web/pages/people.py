"""The list of users, one's own account, and the API's manual."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from termloom.accounts import credentials, users
from termloom.store import CredentialKind
from termloom.web.access import RowId
from termloom.web.pages.auth import Admin, Anyone
from termloom.web.pages.login import start_login
from termloom.web.pages.rendering import Text, redirect, render, render_anonymous

router = APIRouter()


@router.get("/users")
def user_list(visit: Admin) -> Response:
    return render(visit, "users.html", users=users.everyone(visit.session))


@router.post("/users")
def add_user(
    visit: Admin, name: Text = "", password: Text = "", is_admin: Annotated[bool, Form()] = False
) -> Response:
    user = users.create(visit.session, name, password, is_admin=is_admin)
    return redirect(visit.request, "/users", f"Added {user.name}.")


@router.get("/account")
def account(visit: Anyone) -> Response:
    return render(visit, "account.html", tokens=credentials.tokens_of(visit.session, visit.user), secret=None)


@router.post("/account/password")
def change_password(visit: Anyone, current: Text = "", password: Text = "") -> Response:
    users.authenticate(visit.session, visit.user.name, current)
    users.set_password(visit.session, visit.user, password)
    return start_login(
        visit.request, visit.session, visit.user, "/account", "Your password has been changed."
    )


@router.post("/account/tokens")
def create_token(visit: Anyone, label: Text = "") -> Response:
    secret = credentials.issue(visit.session, CredentialKind.TOKEN, visit.user, label)
    return render(
        visit, "account.html", tokens=credentials.tokens_of(visit.session, visit.user), secret=secret
    )


@router.post("/account/tokens/{token_id}/revoke")
def revoke_token(visit: Anyone, token_id: RowId) -> Response:
    credentials.revoke_token(visit.session, visit.user, token_id)
    return redirect(visit.request, "/account", "The token no longer works.")


@router.get("/api/v1/docs")
def api_manual(request: Request) -> Response:
    return render_anonymous(request, "api_manual.html")
