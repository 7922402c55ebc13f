"""Fill templates, redirect, and carry a one-line notice to the next page."""

import secrets
from datetime import timedelta
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from termloom.accounts import permissions, users
from termloom.accounts.permissions import Action
from termloom.candidates.providers import engines
from termloom.folders import TEMPLATES
from termloom.jobs import presence
from termloom.project_settings import ORDER_LABELS
from termloom.projects import counts, termbase
from termloom.store import now
from termloom.web.access import ProjectVisit, Visit
from termloom.web.pages import formatting

CSRF_COOKIE = "termloom_csrf"
NOTICE_COOKIE = "termloom_notice"
TIME_FOR_WORKER_TO_START = timedelta(seconds=30)

Text = Annotated[str, Form()]
Flag = Annotated[bool, Form()]

_templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= formatting.FILTERS
_templates.globals |= {
    "zip": zip,
    "min_password_length": users.MIN_PASSWORD_LENGTH,
    "orders": ORDER_LABELS,
    "engine_titles": engines.TITLES,
}


def render(visit: Visit, template: str, **context: Any) -> HTMLResponse:
    project = visit.project if isinstance(visit, ProjectVisit) else None
    context["user"] = visit.user
    context["may"] = lambda action, where=project: permissions.may(visit.user, Action[action.upper()], where)
    context["may_now"] = lambda action, where=project: permissions.may_now(
        visit.user, Action[action.upper()], where
    )
    context["lacks_worker"] = lambda: _lacks_worker(visit.request)
    if project:
        context["project"] = project
        context["base"] = f"{root(visit.request)}/projects/{project.slug}"
        context["may_on_source"] = lambda action: permissions.may_on_source(
            visit.session, visit.user, Action[action.upper()], project
        )
        context["shares_source"] = lambda: bool(termbase.siblings(visit.session, project))
        context["tally"] = counts.of(project)
    return render_anonymous(visit.request, template, **context)


def render_anonymous(request: Request, template: str, **context: Any) -> HTMLResponse:
    csrf = request.cookies.get(CSRF_COOKIE) or secrets.token_urlsafe(32)
    notice = "" if is_fragment(request) else unquote(request.cookies.get(NOTICE_COOKIE, ""))
    shared = {"request": request, "root": root(request), "csrf": csrf, "notice": notice, "user": None}
    response = HTMLResponse(_templates.get_template(template).render(shared | context))
    if CSRF_COOKIE not in request.cookies:
        set_cookie(request, response, CSRF_COOKIE, csrf, timedelta(days=365))
    if notice:
        set_cookie(request, response, NOTICE_COOKIE, "", timedelta())
    return response


def redirect(request: Request, path: str, notice: str = "") -> Response:
    response = redirect_to_url(request, root(request) + path)
    if notice:
        set_cookie(request, response, NOTICE_COOKIE, quote(notice[:200]), timedelta(minutes=1))
    return response


def redirect_to_url(request: Request, url: str) -> Response:
    return Response(headers={"HX-Redirect": url}) if is_fragment(request) else RedirectResponse(url, 303)


def to_project(visit: ProjectVisit, path: str = "", notice: str = "") -> Response:
    return redirect(visit.request, f"/projects/{visit.project.slug}{path}", notice)


def set_cookie(request: Request, response: Response, name: str, value: str, lifetime: timedelta) -> None:
    response.set_cookie(
        name,
        value,
        max_age=int(lifetime.total_seconds()),
        path=root(request) or "/",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


def is_fragment(request: Request) -> bool:
    return "hx-request" in request.headers


def root(request: Request) -> str:
    """The path prefix under which a proxy serves the application."""
    return str(request.scope.get("root_path", ""))


def local_path(request: Request) -> str:
    return request.url.path.removeprefix(root(request))


def _lacks_worker(request: Request) -> bool:
    state = request.app.state
    return now() - state.started_at > TIME_FOR_WORKER_TO_START and not presence.has_worker(state.database)
