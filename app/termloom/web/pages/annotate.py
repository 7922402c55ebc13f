"""The annotation screen, and a person's own history."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.annotation import queue
from termloom.decisions import recording
from termloom.formats import clean_term
from termloom.lexicon import dictionary, lookup
from termloom.store import Order, Side
from termloom.store.paging import Window, page_of
from termloom.training import schedule
from termloom.web.access import Offset, ProjectVisit, RowId
from termloom.web.answer_limit import IN_LINE
from termloom.web.pages.auth import Annotator
from termloom.web.pages.desk import AnswerForm, Desk, OptionalId
from termloom.web.pages.rendering import Text, render, to_project

SEARCH_RESULTS = 8

router = APIRouter(prefix="/projects/{slug}")


@router.get("/annotate")
def screen(visit: Annotator, concept: OptionalId = None, before: OptionalId = None) -> Response:
    return _desk(visit).show("annotate/annotating.html", concept, before)


@router.post("/annotate/queue")
def choose_queue(visit: Annotator, order: Annotated[Order, Form()], search: Text = "") -> Response:
    queue.choose(visit.session, visit.project, visit.user, order, search)
    return to_project(visit, "/annotate")


@router.post("/annotate/{concept_id}", dependencies=[IN_LINE])
def answer(visit: Annotator, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    return _desk(visit).answer(concept_id, form)


@router.post("/annotate/undo/{decision_id}")
def undo(visit: Annotator, decision_id: RowId) -> Response:
    return _desk(visit).undo(decision_id)


@router.get("/annotate/search")
def search(visit: Annotator, q: str = "", source: str = "") -> Response:
    typed = clean_term(q)
    terms = lookup.search(visit.session, visit.project, Side.TARGET, typed, SEARCH_RESULTS) if typed else []
    taken = dictionary.translated_by(visit.session, [term.id for term in terms])
    found = {"terms": terms, "taken": taken, "source": clean_term(source)}
    return render(visit, "annotate/results.html", query=q, typed=typed, **found)


@router.get("/history")
def history(visit: Annotator, offset: Offset = 0) -> Response:
    page = page_of(visit.session, recording.standing_of(visit.project, visit.user), Window(offset))
    return render(visit, "history.html", page=page)


def _desk(visit: ProjectVisit) -> Desk:
    session, project, user = visit.session, visit.project, visit.user
    return Desk(
        visit,
        visit.voice,
        next_term=lambda: queue.next_term(session, project, user) if project.live_model_id else None,
        shared={
            "current_job": lambda: schedule.current_job(session, project),
            "latest_run": lambda: schedule.latest_run(session, project),
            "leftovers": lambda: queue.leftovers(session, project, user),
            "queue_choice": lambda: queue.choice_of(session, project, user),
        },
    )
