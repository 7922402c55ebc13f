from typing import Any

from fastapi import APIRouter
from pydantic import Field

from termloom.store import Job, Project
from termloom.store.paging import page_of
from termloom.training import schedule
from termloom.web.access import Id
from termloom.web.api.auth import Manager, Viewer
from termloom.web.api.schemas import Body, JobOut, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}/models")


class ComparisonOut(Resource):
    with_model_id: int
    shared: int = Field(description="Held-out terms that both models were tested on.")
    lost: int = Field(description="Those that only the other model ranked first.")
    gained: int = Field(description="Those that only this one did.")


class ModelOut(Resource):
    id: int
    method: str
    trained_with: dict[str, Any] = Field(description="The settings that a switch to it gives the project.")
    seed_pairs: int
    calibrated: bool = Field(description="Whether its scores are probabilities.")
    answerable_share: float | None = Field(
        description="Of the terms open at its training, the estimated share that have a right candidate."
    )
    top1: float | None = Field(
        description="On held-out seed pairs, whose answers are on offer; null when there are too few."
    )
    top10: float | None
    understated: bool = Field(description="Whether those two are only lower bounds.")
    draft_top1: float | None = Field(
        description="The share of held-out seed pairs whose first draft was exactly right."
    )
    kept: bool = Field(description="Whether it can be made live.")
    held_back: bool = Field(description="Whether it was kept from going live by itself.")
    remark: str | None = Field(description="Set if it was clearly worse, or its new seeds are suspect.")
    comparison: ComparisonOut | None = Field(
        description="With the model that was live when it was made, or the best before that."
    )


class RunOut(JobOut):
    id: int
    reason: str
    is_update: bool = Field(description="Whether it updates the live model. One may yet become a full run.")
    live: bool = False
    model: ModelOut | None


class SwitchOut(JobOut):
    chosen_model_id: int


class Switch(Body):
    model_id: Id


@router.get("")
def list_runs(visit: Viewer, window: Paging) -> Listing[RunOut]:
    """The training runs, newest first, each with the model that it made."""
    page = page_of(visit.session, schedule.runs(visit.project), window)
    return listing(page, lambda run: _show(visit.project, run))


@router.post("", status_code=202)
def start_training(visit: Manager, full: bool = False) -> RunOut:
    """Update the live model, or train a new one if that is due or `full` is true."""
    return _show(visit.project, schedule.request(visit.session, visit.project, "on demand", full=full))


@router.post("/switch", status_code=202)
def switch_model(visit: Manager, body: Switch) -> SwitchOut:
    """Make a kept model live, once the worker has ranked the open terms with it.

    The project then takes the model's method, so that later runs use it too.
    """
    return SwitchOut.model_validate(schedule.request_switch(visit.session, visit.project, body.model_id))


@router.get("/switch")
def latest_switch(visit: Viewer) -> SwitchOut | None:
    """How the last switch went; null if there has been none."""
    job = schedule.latest_switch(visit.session, visit.project)
    return SwitchOut.model_validate(job) if job else None


def _show(project: Project, run: Job) -> RunOut:
    live = run.model is not None and run.model.id == project.live_model_id
    return RunOut.model_validate(run).model_copy(update={"live": live})
