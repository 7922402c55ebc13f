"""Change many terms at once: ask for a change, check its preview, apply it, and undo it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel

from termloom.bulk.changes import carrying_out, previews, replacing, selections, uploading
from termloom.errors import InvalidInput
from termloom.store import About, Side
from termloom.store.paging import Window, page_of
from termloom.store.tables.mass_changes import MassChange
from termloom.web.access import Id, Offset, ProjectVisit, RowId, Version
from termloom.web.pages.auth import Annotator, AnnotatorsUpload, Reviewer
from termloom.web.pages.dictionary_view import Viewed
from termloom.web.pages.rendering import Flag, Text, is_fragment, render, to_project

ROWS_PER_PAGE = 200

router = APIRouter(prefix="/projects/{slug}/mass-changes", route_class=AnnotatorsUpload)


class SelectionForm(BaseModel):
    action: Literal["reopen", "retire", "restore", "field"]
    concept: list[Id] = []
    # All that the view lists, on every page.
    everything: bool = False
    name: str = ""
    text: str = ""
    about: About = About.CONCEPT


class ReplacementForm(BaseModel):
    old: str = ""
    new: str = ""
    within: Side = Side.TARGET
    match_case: bool = False
    whole_words: bool = False
    only_listed: bool = False


@router.get("")
def list_changes(visit: Annotator, offset: Offset = 0) -> Response:
    page = page_of(visit.session, previews.listing(visit.project, visit.user), Window(offset))
    return render(visit, "mass_changes/list.html", page=page)


@router.post("/selection")
def preview_selection(visit: Reviewer, view: Viewed, form: Annotated[SelectionForm, Form()]) -> Response:
    ids = view.concept_ids(visit) if form.everything else form.concept
    action = selections.ACTIONS.get(form.action) or selections.setting(form.name, form.text, form.about)
    return to_preview(
        visit, selections.preview(visit.session, visit.project, visit.user, view.side, ids, action)
    )


@router.post("/replacement")
def preview_replacement(visit: Reviewer, view: Viewed, form: Annotated[ReplacementForm, Form()]) -> Response:
    replacement = replacing.Replacement(
        [form.old], form.new, match_case=form.match_case, whole_words=form.whole_words
    )
    among = view.concept_ids(visit) if form.only_listed else None
    change = replacing.preview(visit.session, visit.project, visit.user, form.within, replacement, among)
    return to_preview(visit, change)


@router.post("/spelling")
def preview_spelling(visit: Reviewer, finding: Text, word: Text) -> Response:
    return to_preview(
        visit, replacing.preview_spelling(visit.session, visit.project, visit.user, finding, word)
    )


@router.post("/spreadsheet")
def preview_spreadsheet(visit: Annotator, file: UploadFile) -> Response:
    if not file.filename:
        raise InvalidInput("Choose a file first.")
    return to_preview(
        visit, uploading.preview(visit.session, visit.project, visit.user, file.filename, file.file)
    )


@router.get("/{change_id}")
def show_change(visit: Annotator, change_id: RowId, offset: Offset = 0) -> Response:
    change = _change(visit, change_id)
    page = page_of(visit.session, previews.rows_of(change), Window(offset, ROWS_PER_PAGE))
    return _render(visit, "mass_changes/change.html", change, page=page, wish_of=previews.wish_of)


@router.post("/{change_id}/rows")
def choose_row(
    visit: Annotator,
    change_id: RowId,
    place: Annotated[Version, Form()],
    wanted: Flag = False,
) -> Response:
    change = _change(visit, change_id)
    previews.leave_out(visit.session, visit.project, change, place, not wanted)
    if is_fragment(visit.request):
        return _render(visit, "mass_changes/summary.html", change)
    return to_preview(visit, change)


@router.post("/{change_id}/apply")
def apply(visit: Annotator, change_id: RowId) -> Response:
    change = _change(visit, change_id)
    carrying_out.apply(visit.session, visit.project, visit.user, change)
    return to_preview(visit, change)


@router.post("/{change_id}/undo")
def undo(visit: Annotator, change_id: RowId) -> Response:
    change = _change(visit, change_id)
    carrying_out.undo(visit.session, visit.project, visit.user, change)
    return to_preview(visit, change)


@router.post("/{change_id}/discard")
def discard(visit: Annotator, change_id: RowId) -> Response:
    previews.discard(visit.session, visit.project, _change(visit, change_id))
    return to_project(visit, "/dictionary", "Nothing was changed.")


def to_preview(visit: ProjectVisit, change: MassChange) -> Response:
    return to_project(visit, f"/mass-changes/{change.id}")


def _change(visit: ProjectVisit, change_id: int) -> MassChange:
    return previews.with_id(visit.session, visit.project, visit.user, change_id)


def _render(visit: ProjectVisit, template: str, change: MassChange, **context: object) -> Response:
    return render(visit, template, change=change, totals=previews.totals(visit.session, change), **context)
