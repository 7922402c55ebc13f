"""The review screen: the annotation screen, with the others' answers on it and the last word."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.annotation import queue, review
from termloom.annotation.review import Pile
from termloom.decisions.review_rules import Voice
from termloom.web.access import ProjectVisit, RowId
from termloom.web.answer_limit import IN_LINE
from termloom.web.pages.auth import Reviewer
from termloom.web.pages.desk import AnswerForm, Desk, OptionalId
from termloom.web.pages.rendering import to_project

router = APIRouter(prefix="/projects/{slug}/review")


@router.get("")
def start(visit: Reviewer) -> Response:
    return to_project(visit, f"/review/{Pile.ALL}")


@router.get("/{pile}")
def screen(visit: Reviewer, pile: Pile, concept: OptionalId = None, before: OptionalId = None) -> Response:
    return _desk(visit, pile).show("annotate/reviewing.html", concept, before)


@router.post("/{pile}/{concept_id}", dependencies=[IN_LINE])
def rule(visit: Reviewer, pile: Pile, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    return _desk(visit, pile).answer(concept_id, form)


@router.post("/{pile}/undo/{decision_id}")
def undo(visit: Reviewer, pile: Pile, decision_id: RowId) -> Response:
    return _desk(visit, pile).undo(decision_id)


def _desk(visit: ProjectVisit, pile: Pile) -> Desk:
    session, project = visit.session, visit.project
    return Desk(
        visit,
        Voice.RULING,
        next_term=lambda: queue.next_to_review(session, project, visit.user, review.waiting(project, pile)),
        shared={"pile": pile, "pile_size": lambda pile: review.size(session, project, Pile(pile))},
    )
