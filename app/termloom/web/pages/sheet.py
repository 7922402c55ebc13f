"""A sheet of terms with their top candidates: untick the wrong ones, and accept the rest."""

from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field

from termloom.annotation import sheets
from termloom.annotation.sheets import Marking, SheetMark, Tally
from termloom.errors import InvalidInput
from termloom.web.access import Id, Version
from termloom.web.pages.auth import Reviewer
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}/sheet")


class SheetForm(BaseModel):
    """The first four lists have an entry for each line; `right` names the ticked lines' concepts."""

    concept: list[Id] = []
    # 0 for a draft.
    term: list[Version] = []
    text: list[str] = []
    version: list[Version] = []
    right: list[Id] = []
    model_id: Id | None = None
    submission: str | None = Field(None, pattern="^[0-9a-f]{1,64}$")

    def marking(self) -> Marking:
        if not len(self.concept) == len(self.term) == len(self.text) == len(self.version):
            raise InvalidInput("This sheet is incomplete. Reload the page and try again.")
        lines = zip(self.concept, self.term, self.text, self.version, strict=True)
        marks = [
            SheetMark(concept, term or None, concept in self.right, text, version)
            for concept, term, text, version in lines
        ]
        return Marking(marks, self.model_id, self.submission)


@router.get("")
def sheet(visit: Reviewer) -> Response:
    session, project = visit.session, visit.project
    if project.archived:
        return to_project(visit)
    return render(
        visit,
        "sheet.html",
        model=visit.live_model,
        lines=sheets.next_sheet(session, project, visit.user),
        submission=uuid4().hex,
    )


@router.post("")
def submit(visit: Reviewer, form: Annotated[SheetForm, Form()]) -> Response:
    tally = sheets.submit(visit.session, visit.project, visit.user, visit.voice, form.marking())
    return to_project(visit, "/sheet", summary(tally))


def summary(tally: Tally) -> str:
    said = f"Accepted {tally.accepted} and rejected {tally.rejected}."
    if tally.half_done:
        said += f" Waiting for a second annotator: {tally.half_done}."
    if tally.disputed:
        said += f" Sent to review, since someone accepted what you unticked: {tally.disputed}."
    if tally.left_alone:
        said += f" Left alone, since they were decided, changed or taken up meanwhile: {tally.left_alone}."
    return said
