"""Accept sure suggestions in bulk."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.annotation.sheets import Marking, SheetMark
from termloom.bulk import accepting
from termloom.candidates.eligibility import Obstacle
from termloom.store.paging import page_of
from termloom.store.tables.bulk import Bulk
from termloom.web.access import ProjectVisit, RowId
from termloom.web.api.auth import Reviewer
from termloom.web.api.schemas import Body, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}/bulk")


class CoverageOut(BaseModel):
    threshold: float
    covered: int
    left_out: dict[Obstacle, int] = Field(
        description="Terms that reach the threshold and stay out, by cause."
    )
    calibrated: bool = Field(description="If false, the model's scores are not probabilities.")


class NewSample(Body):
    threshold: float = Field(examples=[accepting.DEFAULT_THRESHOLD])
    sample_size: int = accepting.DEFAULT_SAMPLE


class Check(Body):
    concept: int = Field(description="As in `unchecked`.")
    term: int = Field(description="As in `unchecked`.")
    right: bool


class Checks(Body):
    checks: list[Check] = Field(max_length=accepting.MAX_SAMPLE)


class SampledPair(BaseModel):
    concept: int
    term: int
    source: str
    target: str


class EstimateOut(Resource):
    precision: float
    low: float = Field(description="The lower end of the exact 95% interval, for all the covered pairs.")
    high: float
    fewest_wrong_left: int = Field(description="The same interval, as wrong pairs outside the sample.")
    most_wrong_left: int


class BulkOut(BaseModel):
    id: int
    state: Literal["checking", "accepted", "undone"]
    user: str
    created_at: datetime
    model_id: int
    threshold: float
    covered: int
    sample_size: int
    wrong: int = Field(description="In the sample so far.")
    unchecked: list[SampledPair]
    estimate: EstimateOut | None = Field(description="Null until the whole sample is checked.")
    accepted: int


@router.get("/coverage")
def coverage(visit: Reviewer, threshold: float = accepting.DEFAULT_THRESHOLD) -> CoverageOut:
    """How many open terms a threshold covers."""
    model = accepting.live_model(visit.session, visit.project)
    [found] = accepting.coverages(visit.session, visit.project, [threshold])
    return CoverageOut(
        threshold=threshold, covered=len(found.covered), left_out=found.left_out, calibrated=model.calibrated
    )


@router.post("", status_code=201)
def draw_sample(visit: Reviewer, body: NewSample) -> BulkOut:
    """Fix the covered pairs, and draw a random sample of them. A project checks one sample at a time."""
    return _show(
        visit, accepting.draw(visit.session, visit.project, visit.user, body.threshold, body.sample_size)
    )


@router.get("")
def list_bulk_accepts(visit: Reviewer, window: Paging) -> Listing[BulkOut]:
    """Newest first."""
    return listing(
        page_of(visit.session, accepting.listing(visit.project), window), lambda each: _show(visit, each)
    )


@router.get("/{bulk_id}")
def get_bulk_accept(visit: Reviewer, bulk_id: RowId) -> BulkOut:
    return _show(visit, accepting.with_id(visit.session, visit.project, bulk_id))


@router.post("/{bulk_id}/checks")
def check_sample(visit: Reviewer, bulk_id: RowId, body: Checks) -> BulkOut:
    """Each check is an ordinary accept or reject. A pair that has been checked already is left alone."""
    drawn = accepting.with_id(visit.session, visit.project, bulk_id)
    marking = Marking([SheetMark(each.concept, each.term, each.right) for each in body.checks])
    accepting.check(visit.session, visit.project, visit.user, drawn, marking)
    return _show(visit, drawn)


@router.post("/{bulk_id}/accept")
def accept_the_rest(visit: Reviewer, bulk_id: RowId) -> BulkOut:
    """Leaves out what has been decided or taken since the draw. Sending it again changes nothing."""
    return _show(visit, accepting.accept(visit.session, visit.project, visit.user, bulk_id))


@router.post("/{bulk_id}/undo")
def undo_bulk_accept(visit: Reviewer, bulk_id: RowId) -> BulkOut:
    return _show(visit, accepting.undo(visit.session, visit.project, visit.user, bulk_id))


@router.delete("/{bulk_id}", status_code=204)
def discard_sample(visit: Reviewer, bulk_id: RowId) -> None:
    """Give a sample up before the rest is accepted. Its checks stay."""
    accepting.discard(visit.session, visit.project, bulk_id)


def _show(visit: ProjectVisit, drawn: Bulk) -> BulkOut:
    sample = accepting.sample_of(visit.session, visit.project, drawn)
    estimate = sample.estimate
    return BulkOut(
        id=drawn.id,
        state="undone" if drawn.undone_at else "accepted" if drawn.accepted_at else "checking",
        user=drawn.user.name,
        created_at=drawn.created_at,
        model_id=drawn.model_id,
        threshold=drawn.threshold,
        covered=drawn.covered,
        sample_size=drawn.sample_size,
        wrong=sample.wrong,
        unchecked=[
            SampledPair(
                concept=each.concept_id, term=each.term_id or 0, source=each.source, target=each.target
            )
            for each in sample.unchecked
        ],
        estimate=EstimateOut.model_validate(estimate) if estimate else None,
        accepted=drawn.accepted,
    )
