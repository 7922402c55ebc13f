"""Single sign-on: the way to the provider and back, to log in or to connect one's account."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Request, Response

from termloom.accounts import credentials, identities, users
from termloom.accounts.identities import Person
from termloom.errors import Forbidden, NotFound
from termloom.web.access import DatabaseSession, RowId
from termloom.web.pages.auth import LOGIN_COOKIE, Admin, Anyone, visitor
from termloom.web.pages.login import path_on_this_site, start_login
from termloom.web.pages.rendering import redirect, redirect_to_url, set_cookie

if TYPE_CHECKING:
    from termloom.web.oidc import SignOnProvider

ATTEMPT_COOKIE = "termloom_sso"
TIME_TO_SIGN_IN = timedelta(minutes=15)
CONNECT = "connect"

router = APIRouter()


@dataclass(frozen=True)
class Attempt:
    """What the browser keeps meanwhile. The goal is `CONNECT`, or the path to open after logging in."""

    key: str
    goal: str

    @classmethod
    def of(cls, request: Request) -> "Attempt":
        key, _, goal = request.cookies.get(ATTEMPT_COOKIE, "").partition(".")
        return cls(key, unquote(goal))

    @property
    def cookie(self) -> str:
        return f"{self.key}.{quote(self.goal, safe='')}"

    def secret(self, request: Request) -> str:
        """It includes the login, or a planted cookie could connect a stranger to someone's account."""
        return self.key + (request.cookies.get(LOGIN_COOKIE, "") if self.goal == CONNECT else "")


async def _vouched_for(request: Request) -> Person:
    secret = Attempt.of(request).secret(request)
    return await _provider(request).person(_callback(request), secret, request.query_params)


@router.get("/login/sso")
async def start_sso(request: Request, next: str = "/") -> Response:
    """A link leads here, since the content security policy lets no form lead to another site."""
    return await _to_provider(request, path_on_this_site(next))


@router.post("/account/sso")
async def connect_sso(visit: Anyone) -> Response:
    return await _to_provider(visit.request, CONNECT)


@router.get("/login/sso/callback")
def finish_sso(
    request: Request, person: Annotated[Person, Depends(_vouched_for)], session: DatabaseSession
) -> Response:
    """The session comes last, so that it is not held while the provider answers."""
    goal = Attempt.of(request).goal
    if goal != CONNECT:
        response = start_login(request, session, identities.sign_in(session, person), path_on_this_site(goal))
    elif user := visitor(request, session):
        identities.connect(session, user, person)
        response = redirect(request, "/account", "Your account is connected.")
    else:
        raise Forbidden("You were logged out meanwhile. Log in, and connect your account again.")
    set_cookie(request, response, ATTEMPT_COOKIE, "", timedelta())
    return response


@router.post("/users/{user_id}/sso/disconnect")
def disconnect_sso(visit: Admin, user_id: RowId) -> Response:
    user = users.with_id(visit.session, user_id)
    identities.disconnect(visit.session, user)
    return redirect(visit.request, f"/users/{user.id}", f"Disconnected {user.name}.")


async def _to_provider(request: Request, goal: str) -> Response:
    attempt = Attempt(credentials.new_secret(), goal)
    address = await _provider(request).address(_callback(request), attempt.secret(request))
    response = redirect_to_url(request, address)
    set_cookie(request, response, ATTEMPT_COOKIE, attempt.cookie, TIME_TO_SIGN_IN)
    return response


def _provider(request: Request) -> "SignOnProvider":
    provider: SignOnProvider | None = request.app.state.provider
    if provider is None:
        raise NotFound("Single sign-on is not set up here.")
    return provider


def _callback(request: Request) -> str:
    return str(request.url_for("finish_sso"))
