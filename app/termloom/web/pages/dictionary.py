"""Search, filter and page through a project's terms."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.details import filters
from termloom.lexicon import browsing, editing
from termloom.lexicon.browsing import Show
from termloom.store import Side
from termloom.store.paging import Window
from termloom.web.access import Offset
from termloom.web.narrowing import Narrowing
from termloom.web.pages.auth import Editor, Viewer
from termloom.web.pages.rendering import Text, render, to_project

router = APIRouter(prefix="/projects/{slug}/dictionary")


@router.get("")
def entries(
    visit: Viewer,
    details: Narrowing,
    q: str = "",
    side: Side = Side.SOURCE,
    show: Show = Show.ALL,
    offset: Offset = 0,
) -> Response:
    page = browsing.entries(visit.session, visit.project, side, q, show, Window(offset), details)
    return render(visit, "dictionary.html", q=q, side=side, show=show, page=page, details=details)


@router.get("/filters")
def filter_menu(visit: Viewer, details: Narrowing, side: Side = Side.SOURCE) -> Response:
    """Asked for apart, since it reads all the fields of the lexicon and the list should not wait for that."""
    menu = filters.menu(visit.session, visit.project, side, details)
    return render(visit, "parts/filter_menu.html", menu=menu)


@router.post("")
def add_concept(
    visit: Editor, side: Annotated[Side, Form()], term: Text = "", own_id: Text = "", definition: Text = ""
) -> Response:
    concept = editing.add_concept(visit.session, visit.project, visit.user, side, term, own_id, definition)
    return to_project(visit, f"/concepts/{concept.id}", "Added.")
