"""The training runs of a project, and the choice of its live model."""

from fastapi import APIRouter, Response

from termloom.store.paging import Window, page_of
from termloom.training import schedule
from termloom.training.status import TrainingStatus
from termloom.web.access import Offset, RowId
from termloom.web.pages.auth import Manager, Viewer
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}/models")


@router.get("")
def runs(visit: Viewer, offset: Offset = 0) -> Response:
    page = page_of(visit.session, schedule.main_runs(visit.project), Window(offset, 25))
    return render(visit, "models.html", page=page, status=TrainingStatus.of(visit.session, visit.project))


@router.post("")
def retrain(visit: Manager) -> Response:
    schedule.request(visit.session, visit.project, "on demand", full=True)
    return to_project(visit, "/models")


@router.post("/{model_id}/live")
def make_live(visit: Manager, model_id: RowId) -> Response:
    schedule.request_switch(visit.session, visit.project, model_id)
    return to_project(visit, "/models")
