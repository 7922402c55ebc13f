"""The annotation screen. `static/annotate.js` posts each answer here and swaps in what comes back."""

from dataclasses import replace
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Form, Query, Response
from pydantic import BaseModel, Field

from termloom.curation import candidates, corpora, decisions, dictionary, lexicon, queue
from termloom.curation.decisions import Answer
from termloom.curation.paging import Window, page_of
from termloom.formats import clean_term
from termloom.store import Concept, Decision, Model, Side, State, Verdict
from termloom.training import schedule, serving
from termloom.web.access import MAX_INTEGER, Offset, ProjectVisit, RowId
from termloom.web.pages.auth import Annotator
from termloom.web.pages.rendering import is_fragment, render, to_project

SEARCH_RESULTS = 8

router = APIRouter(prefix="/projects/{slug}")

OptionalId = Annotated[int | None, Query(ge=1, le=MAX_INTEGER)]


class AnswerForm(BaseModel):
    verdict: Verdict
    term_id: int | None = Field(None, ge=1, le=MAX_INTEGER)
    text: str | None = None
    submission: str | None = Field(None, max_length=200)
    source_text: str | None = None
    model_id: int | None = Field(None, ge=1, le=MAX_INTEGER)
    rank: int | None = Field(None, ge=1, le=MAX_INTEGER)

    def answer(self, visit: ProjectVisit) -> Answer:
        target = lexicon.term(visit.session, visit.project, self.term_id) if self.term_id else self.text
        return Answer(self.verdict, target, self.submission, self.source_text, self.model_id, self.rank)


@router.get("/annotate")
def screen(visit: Annotator, concept: OptionalId = None, before: OptionalId = None) -> Response:
    """The next term; or the given one; or the one that the person decided before a given decision."""
    session, project = visit.session, visit.project
    if project.archived:
        return to_project(visit)
    earlier = decisions.previous(session, project, visit.user, before) if before else None
    chosen = earlier.concept if earlier else concept and lexicon.concept(session, project, concept)
    template = "annotate/desk.html" if is_fragment(visit.request) else "annotate/screen.html"
    return render(visit, template, **_desk(visit, chosen or None, earlier))


@router.post("/annotate/{concept_id}")
def answer(visit: Annotator, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    concept = lexicon.concept(visit.session, visit.project, concept_id)
    decision = decisions.record(
        visit.session, visit.project, visit.user, concept, replace(form.answer(visit), replaces_own=True)
    )
    if form.verdict in (Verdict.REJECT, Verdict.SYNONYM):
        # The person stays on this term, and its list must stay as it is.
        return render(visit, "annotate/outcome.html", saved=decision, undone=None, last=decision)
    return render(visit, "annotate/desk.html", **_desk(visit) | {"saved": decision})


@router.post("/annotate/undo/{decision_id}")
def undo(visit: Annotator, decision_id: RowId) -> Response:
    decisions.undo(visit.session, visit.project, visit.user, decision_id)
    undone = decisions.with_id(visit.session, visit.project, decision_id)
    return render(visit, "annotate/desk.html", **_desk(visit, undone.concept) | {"undone": undone})


@router.get("/annotate/search")
def search(visit: Annotator, q: str = "") -> Response:
    typed = clean_term(q)
    terms = lexicon.search(visit.session, visit.project, Side.TARGET, typed, SEARCH_RESULTS) if typed else []
    taken = dictionary.translated_by(visit.session, [term.id for term in terms])
    return render(visit, "annotate/results.html", query=q, typed=typed, terms=terms, taken=taken)


@router.get("/history")
def history(visit: Annotator, offset: Offset = 0) -> Response:
    page = page_of(visit.session, decisions.standing_of(visit.project, visit.user), Window(offset))
    return render(visit, "history.html", page=page)


def _desk(
    visit: ProjectVisit, concept: Concept | None = None, earlier: Decision | None = None
) -> dict[str, Any]:
    session, project, user = visit.session, visit.project, visit.user
    from_queue = concept is None or concept.side is not Side.SOURCE or concept.retired
    if concept and not from_queue:
        queue.hold(session, project, user, concept)
    else:
        concept = queue.next_term(session, project, user) if project.live_model_id else None
    last = decisions.previous(session, project, user)
    # Going back starts from the decision on show, or else from the newest.
    back_from = earlier.id if earlier else last and MAX_INTEGER
    desk = {
        "concept": concept,
        "saved": None,
        "undone": None,
        "last": last,
        "back_from": back_from
        if back_from and decisions.previous(session, project, user, back_from)
        else None,
    }
    if concept is None:
        return desk | {
            "job": schedule.current_job(session, project),
            "last_run": schedule.latest_run(session, project),
        }
    return desk | _card(visit, concept) | {"can_move_on": not from_queue and concept.state is not State.OPEN}


def _card(visit: ProjectVisit, concept: Concept) -> dict[str, Any]:
    session, project = visit.session, visit.project
    try:
        query = serving.Query(concept.label, concept)
        [offer] = visit.suggester.suggest(session, project, [query], project.candidates_shown)
    except serving.NoModel:
        offer = candidates.offer(session, [concept], [], project.candidates_shown)
    shortlist = serving.shortlist(session, project, concept)
    return {
        "candidates": offer,
        "reopening": candidates.reopening(session, concept),
        "model": session.get(Model, project.live_model_id or 0),
        "precedents": dictionary.preferred_pairs(session, shortlist.similar if shortlist else []),
        "source_usage": corpora.usages(session, project, Side.SOURCE, [concept.label]).get(concept.label),
        "target_usages": corpora.usages(session, project, Side.TARGET, [c.term.text for c in offer]),
        "skipped": queue.was_skipped(session, visit.user, concept),
        "submission": uuid4().hex,
    }
