"""One's own password and tokens, and the manual of the API that tokens are for."""

from fastapi import APIRouter, Request, Response

from termloom.accounts import credentials, users
from termloom.store import CredentialKind
from termloom.web.access import RowId
from termloom.web.pages.auth import Anyone
from termloom.web.pages.login import start_login
from termloom.web.pages.rendering import Flag, Text, redirect, render, render_anonymous
from termloom.web.pages.shown_once import page_with_secret, redirect_with_secret

router = APIRouter()


@router.get("/account")
def account(visit: Anyone) -> Response:
    tokens = credentials.tokens_of(visit.session, visit.user)
    return page_with_secret(
        visit.request, lambda secret: render(visit, "account.html", tokens=tokens, secret=secret)
    )


@router.post("/account/password")
def change_password(visit: Anyone, current: Text = "", password: Text = "") -> Response:
    users.change_password(visit.session, visit.user, current, password)
    return start_login(
        visit.request, visit.session, visit.user, "/account", "Your password has been changed."
    )


@router.post("/account/tokens")
def create_token(visit: Anyone, label: Text = "", read_only: Flag = False) -> Response:
    secret = credentials.issue(visit.session, CredentialKind.TOKEN, visit.user, label, read_only=read_only)
    return redirect_with_secret(visit.request, "/account", secret)


@router.post("/account/tokens/{token_id}/revoke")
def revoke_token(visit: Anyone, token_id: RowId) -> Response:
    credentials.revoke_token(visit.session, visit.user, token_id)
    return redirect(visit.request, "/account", "The token no longer works.")


@router.get("/api/v1/docs")
def api_manual(request: Request) -> Response:
    return render_anonymous(request, "api_manual.html")
