"""The annotation screen, and a person's own history."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import JSONResponse

from termloom.annotation import queue, target_search
from termloom.decisions import log
from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.store import Order
from termloom.store.paging import Window, page_of
from termloom.web.access import Id, Offset, RowId
from termloom.web.answer_limit import ANSWER_LIMIT
from termloom.web.pages.auth import Annotator
from termloom.web.pages.desk import AnswerForm, DeskPage, OptionalId
from termloom.web.pages.rendering import Text, render, to_project

router = APIRouter(prefix="/projects/{slug}")


@router.get("/annotate")
def screen(visit: Annotator, concept: OptionalId = None, before: OptionalId = None) -> Response:
    return DeskPage(visit).show("annotate/annotating.html", concept, before)


@router.post("/annotate/queue")
def choose_queue(
    visit: Annotator, order: Annotated[Order | None, Form()] = None, search: Text = "", branch: Text = ""
) -> Response:
    queue.choose(visit.session, visit.project, visit.user, order, search, branch)
    return to_project(visit, "/annotate")


@router.post("/annotate/{concept_id}", dependencies=[ANSWER_LIMIT])
def answer(visit: Annotator, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    return DeskPage(visit).answer(concept_id, form)


@router.post("/annotate/undo/{decision_id}")
def undo(visit: Annotator, decision_id: RowId) -> Response:
    return DeskPage(visit).undo(decision_id)


@router.get("/annotate/search")
def search(visit: Annotator, concept: Annotated[Id, Query()], q: str = "") -> Response:
    source, typed = lookup.source(visit.session, visit.project, concept), clean_term(q)
    found = target_search.search(visit.session, visit.project, visit.user, source, typed)
    return render(visit, "annotate/results.html", query=q, typed=typed, **vars(found))


@router.get("/annotate/next-words")
def next_words(
    visit: Annotator, concept: Annotated[Id, Query()], q: Annotated[str, Query(max_length=500)] = ""
) -> Response:
    source = lookup.source(visit.session, visit.project, concept)
    offers = visit.suggester.next_words(visit.session, visit.project, source, q)
    return JSONResponse([offer._asdict() for offer in offers])


@router.get("/history")
def history(visit: Annotator, offset: Offset = 0) -> Response:
    page = page_of(visit.session, log.standing_of(visit.project, visit.user), Window(offset))
    return render(visit, "history.html", page=page)
