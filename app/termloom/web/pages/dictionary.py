"""Search, filter and page through a project's terms."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.bulk.changes import downloading, in_place
from termloom.details import filters
from termloom.formats.writers import xlsx
from termloom.lexicon import browsing, dictionary, editing, lookup
from termloom.store import Side
from termloom.store.paging import Window
from termloom.store.tables.mass_changes import MassRow
from termloom.web import downloads
from termloom.web.access import Id, Offset, ProjectVisit, RowId, Version
from termloom.web.detail_filter import ByDetails
from termloom.web.pages.auth import Annotator, Editor, Viewer
from termloom.web.pages.dictionary_view import Viewed
from termloom.web.pages.rendering import Text, is_fragment, render, to_project

router = APIRouter(prefix="/projects/{slug}/dictionary")


@router.get("")
def entries(visit: Viewer, view: Viewed, offset: Offset = 0) -> Response:
    version = visit.project.revision
    page = browsing.entries(
        visit.session, visit.project, view.side, view.q, view.show, Window(offset), view.details
    )
    texts = view.details.texts_in(visit.session, visit.project, [each.concept.id for each in page.items])
    return render(visit, "dictionary/page.html", view=view, page=page, version=version, field_texts=texts)


@router.get("/spreadsheet")
def download_spreadsheet(visit: Viewer, view: Viewed, drafts: bool = False) -> Response:
    ids = view.concept_ids(visit)
    content = downloading.workbook(visit.session, visit.project, view.side, ids, with_drafts=drafts)
    name = f"{visit.project.slug}-{view.show}-terms.xlsx"
    return downloads.attachment(name, xlsx.MEDIA_TYPE, [content])


@router.get("/filters")
def filter_menu(visit: Viewer, details: ByDetails, side: Side = Side.SOURCE) -> Response:
    """Asked for apart, since it reads all the fields of the lexicon and the list should not wait for that."""
    menu = filters.menu(visit.session, visit.project, side, details)
    return render(visit, "parts/filter_menu.html", menu=menu)


@router.post("")
def add_concept(
    visit: Editor, side: Annotated[Side, Form()], term: Text = "", own_id: Text = "", definition: Text = ""
) -> Response:
    concept = editing.add_concept(visit.session, visit.project, visit.user, side, term, own_id, definition)
    return to_project(visit, f"/concepts/{concept.id}", "Added.")


@router.post("/{concept_id}/translation")
def edit_translation(
    visit: Annotator,
    concept_id: RowId,
    label: Text,
    version: Annotated[Version, Form()],
    before: Text = "",
    after: Text = "",
) -> Response:
    cell = in_place.CellEdit(label, version, before, after)
    return _row(visit, concept_id, in_place.edit(visit.session, visit.project, visit.user, concept_id, cell))


@router.post("/undo")
def undo_edit(visit: Annotator, change: Annotated[Id, Form()]) -> Response:
    undone = in_place.undo(visit.session, visit.project, visit.user, change)
    return _row(visit, undone.concept_id or 0, undone)


def _row(visit: ProjectVisit, concept_id: int, edited: MassRow | None) -> Response:
    if not is_fragment(visit.request):
        return to_project(visit, f"/concepts/{concept_id}")
    version, concept = visit.project.revision, lookup.concept(visit.session, visit.project, concept_id)
    [entry] = dictionary.entries(visit.session, visit.project, [concept])
    return render(visit, "dictionary/row.html", entry=entry, version=version, edited=edited, field_texts={})
