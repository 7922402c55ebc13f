"""The training runs of a project."""

from fastapi import APIRouter, Response

from termloom.curation.paging import Window, page_of
from termloom.training import schedule
from termloom.web.access import Offset
from termloom.web.pages.auth import Manager, Viewer
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}/models")


@router.get("")
def runs(visit: Viewer, offset: Offset = 0) -> Response:
    session, project = visit.session, visit.project
    last = schedule.latest_run(session, project)
    return render(
        visit,
        "models.html",
        page=page_of(session, schedule.runs(project), Window(offset, 25)),
        new_decisions=schedule.decisions_since(session, project, last) if last else 0,
    )


@router.post("")
def retrain(visit: Manager) -> Response:
    schedule.request(visit.session, visit.project, "on demand")
    return to_project(visit, "/models")
