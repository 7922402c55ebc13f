"""Search, filter and page through a project's terms."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.lexicon import browsing, editing
from termloom.lexicon.browsing import Show
from termloom.store import Side
from termloom.store.paging import Window
from termloom.web.access import Offset
from termloom.web.pages.auth import Editor, Viewer
from termloom.web.pages.rendering import Text, render, to_project

router = APIRouter(prefix="/projects/{slug}/dictionary")


@router.get("")
def entries(
    visit: Viewer, q: str = "", side: Side = Side.SOURCE, show: Show = Show.ALL, offset: Offset = 0
) -> Response:
    page = browsing.entries(visit.session, visit.project, side, q, show, Window(offset))
    return render(visit, "dictionary.html", q=q, side=side, show=show, page=page)


@router.post("")
def add_concept(
    visit: Editor, side: Annotated[Side, Form()], term: Text = "", own_id: Text = "", definition: Text = ""
) -> Response:
    concept = editing.add_concept(visit.session, visit.project, visit.user, side, term, own_id, definition)
    return to_project(visit, f"/concepts/{concept.id}", "Added.")
