"""How far a project has got."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from termloom.projects import counts
from termloom.reports import agreement, progress, typing_saved
from termloom.training import schedule
from termloom.web.api.auth import Viewer
from termloom.web.api.models import ModelOut
from termloom.web.api.schemas import Resource

router = APIRouter(prefix="/projects/{slug}")


class DoneOut(Resource):
    """Running totals at the end of the period."""

    start: datetime
    imported: int
    one_by_one: int
    in_bulk: int


class TimelineOut(Resource):
    period_hours: int
    periods: list[DoneOut]


class WorkOut(Resource):
    """Numbers of terms."""

    name: str
    annotated: int
    reviewed: int
    in_bulk: int


class PlacesOut(Resource):
    """Where in their list annotators found the translations that they accepted."""

    first: int
    second: int
    third: int
    lower: int
    unlisted: int = Field(description="Searched for, or typed.")
    total: int
    share_first: float | None


class TypingOut(Resource):
    """How people came by the translations that are in the dictionary now."""

    picked: int
    edited: int
    typed: int
    characters: int
    typed_characters: int
    share_saved: float | None


class AgreementOut(Resource):
    terms: int = Field(description="The sample size: terms that two people annotated blind.")
    agreed: int
    observed: float | None
    by_chance: float | None = Field(description="How often both would pick the same position anyway.")
    beyond_chance: float | None = Field(description="Scott's pi; null if all answers took one position.")


class FiguresOut(Resource):
    terms: int
    done: int
    timeline: TimelineOut
    work: list[WorkOut]
    places: PlacesOut
    typing: TypingOut
    agreement: AgreementOut
    models: list[ModelOut] = Field(description="The newest with held-out figures, oldest first.")


@router.get("/progress")
def show_progress(visit: Viewer) -> FiguresOut:
    """The figures of the progress page. Undone decisions do not count."""
    session, project = visit.session, visit.project
    tally = counts.of(project)
    return FiguresOut.model_validate(
        {
            "terms": tally.total,
            "done": tally.done,
            "timeline": progress.timeline(session, project),
            "work": progress.work(session, project),
            "places": progress.places(session, project),
            "typing": typing_saved.measure(session, project),
            "agreement": agreement.measure(session, project),
            "models": schedule.measured_models(session, project),
        }
    )
