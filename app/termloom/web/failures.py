"""Answer every failure in the form that its asker can use: JSON, a fragment, or a page."""

import logging
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as NoFreeConnection
from starlette.exceptions import HTTPException

from termloom import errors
from termloom.decisions.outdated import Outdated
from termloom.details.bans import ForbiddenTerm
from termloom.publishing.feed import UnknownCursor
from termloom.store.full_disk import is_disk_full
from termloom.web import guards
from termloom.web.api.schemas import Failure, FailureDetail
from termloom.web.pages.rendering import is_fragment, local_path, redirect, render_anonymous

# The more specific class comes first.
STATUSES: dict[type[errors.UserError], tuple[int, str]] = {
    errors.TooLarge: (413, "too_large"),
    errors.InvalidInput: (422, "invalid"),
    errors.NotFound: (404, "not_found"),
    Outdated: (409, "outdated"),
    UnknownCursor: (410, "unknown_cursor"),
    ForbiddenTerm: (409, "forbidden_term"),
    errors.Ambiguous: (409, "ambiguous"),
    errors.Conflict: (409, "conflict"),
    errors.Unauthenticated: (401, "unauthenticated"),
    errors.Forbidden: (403, "forbidden"),
    errors.Throttled: (429, "throttled"),
    errors.Unavailable: (503, "unavailable"),
}

logger = logging.getLogger(__name__)


def install(app: FastAPI) -> None:
    for kind in (
        errors.UserError,
        RequestValidationError,
        HTTPException,
        OperationalError,
        NoFreeConnection,
        Exception,
    ):
        app.add_exception_handler(kind, respond)
    app.add_exception_handler(OSError, _respond_if_disk_is_full)


def _respond_if_disk_is_full(request: Request, error: Exception) -> Response:
    """Any other is unforeseen, and must reach the log."""
    if not is_disk_full(error):
        raise error
    return respond(request, error)


def respond(request: Request, error: Exception) -> Response:
    status, detail = _describe(error)
    # The answer to an unforeseen error does not pass through the guards.
    headers = guards.HEADERS | dict(error.headers or {} if isinstance(error, HTTPException) else {})
    path = local_path(request)
    if path.startswith("/api/"):
        headers |= {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return JSONResponse(Failure(error=detail).model_dump(exclude_none=True), status, headers)
    if status == 401 and request.method == "GET" and not is_fragment(request):
        wanted = f"{path}?{request.url.query}".rstrip("?")
        return redirect(request, "/login" if wanted == "/" else f"/login?{urlencode({'next': wanted})}")
    template = "parts/error.html" if is_fragment(request) else "error.html"
    page = render_anonymous(request, template, title=HTTPStatus(status).phrase, message=detail.message)
    page.status_code = status
    page.headers.update(headers)
    return page


def _describe(error: Exception) -> tuple[int, FailureDetail]:
    for kind, (status, code) in STATUSES.items():
        if isinstance(error, kind):
            ids = error.ids if isinstance(error, errors.Ambiguous) else None
            return status, FailureDetail(code=code, message=str(error), ids=ids, index=error.index)
    if is_disk_full(error):
        logger.error("The disk is full.")
        message = "The server's disk is full, so this was not saved. Try again once an admin has made room."
        return 507, FailureDetail(code="disk_full", message=message)
    if isinstance(error, OperationalError | NoFreeConnection):
        logger.error("The database failed: %s", str(getattr(error, "orig", error)).partition("\n")[0])
        message = "The database cannot be reached or written just now. Try again in a moment."
        return 503, FailureDetail(code="unavailable", message=message)
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return 422, FailureDetail(
                code="invalid", message="Send JSON with Content-Type: application/json."
            )
        faults = (f"{'.'.join(map(str, f['loc'][1:] or f['loc']))}: {f['msg']}." for f in error.errors()[:5])
        # A field's name comes from the client, and may not be valid Unicode.
        return 422, FailureDetail(code="invalid", message=" ".join(faults).encode(errors="replace").decode())
    if isinstance(error, HTTPException):
        known = dict(STATUSES.values())
        code = known.get(error.status_code) or HTTPStatus(error.status_code).name.lower()
        message = "There is nothing at this address." if error.status_code == 404 else str(error.detail)
        return error.status_code, FailureDetail(code=code, message=message)
    return 500, FailureDetail(code="server_error", message="Something went wrong on the server. Try again.")
