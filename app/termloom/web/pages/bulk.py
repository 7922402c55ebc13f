"""Accept sure suggestions in bulk: choose a threshold, check a sample, and accept the rest."""

from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Form, Query, Response

from termloom.annotation import sheets
from termloom.bulk import accepting
from termloom.bulk.planning import SamplePlan
from termloom.store.paging import Window, page_of
from termloom.web.access import Offset, RowId
from termloom.web.pages.auth import Reviewer
from termloom.web.pages.formatting import counted
from termloom.web.pages.rendering import render, to_project
from termloom.web.pages.sheet import SheetForm, summary

router = APIRouter(prefix="/projects/{slug}/bulk")


@router.get("")
def overview(
    visit: Reviewer,
    percent: Annotated[float, Query(gt=0, le=100)] = 100 * accepting.DEFAULT_THRESHOLD,
    offset: Offset = 0,
) -> Response:
    session, project = visit.session, visit.project
    if project.archived:
        return to_project(visit)
    if pending := accepting.pending(session, project):
        sample = accepting.sample_of(session, project, pending)
        return render(
            visit,
            "bulk/sample.html",
            bulk=pending,
            sample=sample,
            lines=sheets.lines(session, visit.project, sample.unchecked[: sheets.LENGTH]),
            acceptable=0
            if sample.unchecked
            else len(accepting.acceptable(session, project, visit.user, pending)),
            submission=uuid4().hex,
        )
    return render(
        visit,
        "bulk/threshold.html",
        model=visit.live_model,
        plan=SamplePlan.at(session, project, _share(percent)),
        page=page_of(session, accepting.finished(project), Window(offset, 10)),
        estimate_of=accepting.final_estimate,
    )


@router.post("")
def draw(visit: Reviewer, percent: Annotated[float, Form()], sample_size: Annotated[int, Form()]) -> Response:
    accepting.draw(visit.session, visit.project, visit.user, _share(percent), sample_size)
    return to_project(visit, "/bulk")


@router.post("/{bulk_id}/checks")
def check(visit: Reviewer, bulk_id: RowId, form: Annotated[SheetForm, Form()]) -> Response:
    drawn = accepting.with_id(visit.session, visit.project, bulk_id)
    tally = accepting.check(visit.session, visit.project, visit.user, drawn, form.marking())
    return to_project(visit, "/bulk", summary(tally))


@router.post("/{bulk_id}/accept")
def accept(visit: Reviewer, bulk_id: RowId) -> Response:
    done = accepting.accept(visit.session, visit.project, visit.user, bulk_id)
    return to_project(visit, "/bulk", f"Accepted {counted(done.accepted, 'term')} in bulk.")


@router.post("/{bulk_id}/undo")
def undo(visit: Reviewer, bulk_id: RowId) -> Response:
    accepting.undo(visit.session, visit.project, visit.user, bulk_id)
    return to_project(visit, "/bulk", "The bulk accept is undone. The checks of its sample stay.")


@router.post("/{bulk_id}/discard")
def discard(visit: Reviewer, bulk_id: RowId) -> Response:
    accepting.discard(visit.session, visit.project, bulk_id)
    return to_project(visit, "/bulk", "The sample is discarded. Its checks stay.")


def _share(percent: float) -> float:
    """Rounded, so that a score of exactly 0.951 reaches 95.1%."""
    return round(percent / 100, 6)
