from fastapi import APIRouter
from pydantic import Field

from termloom.curation.paging import page_of
from termloom.store import Job, Project
from termloom.training import schedule
from termloom.web.api.auth import Manager, Viewer
from termloom.web.api.schemas import JobOut, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}/models")


class ModelOut(Resource):
    id: int
    method: str
    seed_pairs: int
    calibrated: bool
    top1: float | None = Field(description="On held-out seed pairs; null when there are too few.")
    top10: float | None
    understated: bool = Field(description="Whether those two are only lower bounds.")


class RunOut(JobOut):
    id: int
    reason: str
    live: bool = False
    model: ModelOut | None


@router.get("")
def list_runs(visit: Viewer, window: Paging) -> Listing[RunOut]:
    """The training runs, newest first, each with the model that it made."""
    page = page_of(visit.session, schedule.runs(visit.project), window)
    return listing(page, lambda run: _show(visit.project, run))


@router.post("", status_code=202)
def start_training(visit: Manager) -> RunOut:
    return _show(visit.project, schedule.request(visit.session, visit.project, "on demand"))


def _show(project: Project, run: Job) -> RunOut:
    live = run.model is not None and run.model.id == project.live_model_id
    return RunOut.model_validate(run).model_copy(update={"live": live})
