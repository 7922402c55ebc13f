"""How far a project has got."""

from fastapi import APIRouter, Response

from termloom.reports import agreement, progress, typing_saved
from termloom.training import schedule
from termloom.web.pages import charts
from termloom.web.pages.auth import Viewer
from termloom.web.pages.rendering import render

router = APIRouter(prefix="/projects/{slug}")


@router.get("/progress")
def figures(visit: Viewer) -> Response:
    session, project = visit.session, visit.project
    return render(
        visit,
        "progress.html",
        timeline=progress.timeline(session, project),
        work=progress.work(session, project),
        places=progress.places(session, project),
        typing=typing_saved.measure(session, project),
        agreement=agreement.measure(session, project),
        models=schedule.measured_models(session, project),
        charts=charts,
    )
