"""A project's outside engines: their switches, their budgets and their replies."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.candidates.providers import engines, standing, switches
from termloom.store.paging import Window, page_of
from termloom.training import engine_schedule
from termloom.web.access import Offset
from termloom.web.pages.auth import Manager
from termloom.web.pages.rendering import Text, render, to_project

REPLIES_PER_PAGE = 25

router = APIRouter(prefix="/projects/{slug}/engines")


@router.get("")
def engine_list(visit: Manager, offset: Offset = 0, useless: bool = False) -> Response:
    session, project = visit.session, visit.project
    return render(
        visit,
        "engines.html",
        standings=standing.of_every_engine(session, visit.settings, project),
        job=engine_schedule.latest_fetch(session, project),
        page=page_of(
            session, standing.replies(project, only_useless=useless), Window(offset, REPLIES_PER_PAGE)
        ),
        useless=useless,
    )


@router.post("/{name}")
def switch_on(visit: Manager, name: str, budget: Annotated[int, Form()], confirm: Text = "") -> Response:
    switches.switch_on(visit.session, visit.project, engines.named(visit.settings, name), budget, confirm)
    return to_project(visit, "/engines", "Saved.")


@router.post("/{name}/off")
def switch_off(visit: Manager, name: str) -> Response:
    switches.switch_off(visit.session, visit.project, engines.named(visit.settings, name))
    return to_project(visit, "/engines", "Switched off. Its replies are kept, and no longer offered.")


@router.post("/{name}/retry")
def try_again(visit: Manager, name: str) -> Response:
    switches.try_again(visit.session, visit.project, engines.named(visit.settings, name))
    return to_project(visit, "/engines", "It will be asked again in a moment.")
