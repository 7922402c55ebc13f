"""The review screen: the annotation screen, with the others' answers on it and the last word."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.annotation.review import Pile
from termloom.web.access import RowId
from termloom.web.answer_limit import ANSWER_LIMIT
from termloom.web.pages.auth import Reviewer
from termloom.web.pages.desk import AnswerForm, DeskPage, OptionalId
from termloom.web.pages.rendering import to_project

router = APIRouter(prefix="/projects/{slug}/review")


@router.get("")
def start(visit: Reviewer) -> Response:
    return to_project(visit, f"/review/{Pile.ALL}")


@router.get("/{pile}")
def screen(visit: Reviewer, pile: Pile, concept: OptionalId = None, before: OptionalId = None) -> Response:
    return DeskPage(visit, pile).show("annotate/reviewing.html", concept, before)


@router.post("/{pile}/{concept_id}", dependencies=[ANSWER_LIMIT])
def rule(visit: Reviewer, pile: Pile, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    return DeskPage(visit, pile).answer(concept_id, form)


@router.post("/{pile}/undo/{decision_id}")
def undo(visit: Reviewer, pile: Pile, decision_id: RowId) -> Response:
    return DeskPage(visit, pile).undo(decision_id)
