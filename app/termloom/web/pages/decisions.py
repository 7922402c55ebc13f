"""Everyone's decisions, filtered by annotator, date or model, and their terms reopened at one stroke."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Response
from pydantic import BaseModel, Field, field_validator

from termloom.bulk import reopening
from termloom.bulk.reopening import Criteria
from termloom.store.paging import Window, page_of
from termloom.web.access import MAX_INTEGER, Id, RowId, Version
from termloom.web.pages.auth import Reviewer
from termloom.web.pages.formatting import counted
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}/decisions")


class Filters(BaseModel):
    annotator: Id | None = None
    since: date | None = None
    until: date | None = None
    model: Id | None = None

    @field_validator("annotator", "since", "until", "model", mode="before")
    @classmethod
    def _blank_is_any(cls, value: Any) -> Any:
        return value or None

    @property
    def criteria(self) -> Criteria:
        return Criteria(self.annotator, self.since, self.until, self.model)


class PagedFilters(Filters):
    offset: int = Field(0, ge=0, le=MAX_INTEGER)


class Reopening(Filters):
    version: Version


@router.get("")
def standing(visit: Reviewer, filters: Annotated[PagedFilters, Query()]) -> Response:
    session, project, criteria = visit.session, visit.project, filters.criteria
    return render(
        visit,
        "decisions.html",
        filters=filters,
        page=page_of(session, reopening.matching(project, criteria), Window(filters.offset)),
        reopenable=reopening.reopenable(session, project, criteria) if criteria else None,
        undoable=[] if project.archived else reopening.undoable(session, project, visit.user),
        people={user.id: user.name for user in reopening.deciders(session, project)},
        models={
            model.id: f"No. {model.id}, of {model.job.created_at:%Y-%m-%d %H:%M}"
            for model in reopening.models_seen(session, project)
        },
    )


@router.post("/reopen")
def reopen(visit: Reviewer, form: Annotated[Reopening, Form()]) -> Response:
    reopened = reopening.reopen(visit.session, visit.project, visit.user, form.criteria, form.version)
    return to_project(visit, "/decisions", f"Reopened {counted(reopened.terms, 'term')}.")


@router.post("/reopenings/{revision}/undo")
def undo_reopening(visit: Reviewer, revision: RowId) -> Response:
    restored = reopening.undo(visit.session, visit.project, visit.user, revision)
    return to_project(visit, "/decisions", f"The reopening is undone on {counted(restored, 'term')}.")
