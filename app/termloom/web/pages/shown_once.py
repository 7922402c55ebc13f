"""Carry a new token or link to the page that shows it, so that reloading that page makes no other."""

from collections.abc import Callable
from datetime import timedelta
from urllib.parse import quote, unquote

from fastapi import Request, Response

from termloom.accounts import credentials
from termloom.web.pages.auth import LOGIN_COOKIE
from termloom.web.pages.rendering import local_path, redirect, set_cookie


def redirect_with_secret(request: Request, path: str, secret: str) -> Response:
    response = redirect(request, path)
    set_cookie(request, response, _cookie_name(request, path), quote(secret, safe=""), timedelta(minutes=1))
    return response


def page_with_secret(request: Request, page: Callable[[str], Response]) -> Response:
    """`page` is given the secret that was sent to it, or an empty text."""
    name = _cookie_name(request, local_path(request))
    response = page(unquote(request.cookies.get(name, "")))
    if name in request.cookies:
        set_cookie(request, response, name, "", timedelta())
    return response


def _cookie_name(request: Request, path: str) -> str:
    """No other page and no other login finds the secret, and nobody else can plant one."""
    return "termloom_secret_" + credentials.digest(request.cookies[LOGIN_COOKIE] + path)[:16]
